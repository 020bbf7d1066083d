/** Changes a turn's settings from the cursor on. That is an edit, so the next run is a new call of the graph. */
import type { GivenSettings } from "../../protocol/client/settings";
import type { TurnSettings } from "../../protocol/client/turns";
import { edit } from "../edit/plans";
import { pathText } from "../inspect/tree";
import { freshRunnerBeside, resumableScene, type Planner, type Planning } from "../plan";
import { within } from "../within";
import { settingsErrors } from "./errors";
import { settingsAt } from "./in-force";
import { settingChanges, summaryOfChanges } from "./view";

/** A validator may hang, or a node beside the stop may keep the process busy. */
const PATIENCE_SECONDS = 5;

/** `also` is done if it is not refused. */
export function changeSettings(given: GivenSettings, also: () => void): Planner {
  return async (planning) => {
    const { target, settings } = planning;
    const before = settingsAt(resumableScene(planning));
    const { whole, missing, record } = settings.changed(before, given);
    await checkContext(planning, whole, missing);
    // A factory may refuse them too, and the diagram is to show what will run.
    if (target.description.takesSettings && missing.length === 0) await freshRunnerBeside(planning, whole);
    const summary = summaryOfChanges(settingChanges(settings.recorded(before), record.settings));
    const plan = await edit(() => ({ channels: {}, changedSettings: record, summary }))(planning);
    const commit = (): void => {
      settings.remember(planning.scene().thread.position.headId!, whole);
      also();
    };
    return { ...plan, commit };
  };
}

async function checkContext(planning: Planning, whole: TurnSettings, missing: string[]): Promise<void> {
  const { target, settings, tell } = planning;
  const runner = await freshRunnerBeside(planning);
  const asked = runner.request("checkContext", { settings: settings.forRun(whole, planning.scene().thread.id) });
  const result = await within(PATIENCE_SECONDS * 1000, asked);
  if (!result) return tell(`The context was not checked: the graph's process did not answer in ${PATIENCE_SECONDS} s.`);
  // A credential that has yet to be given cannot fit its type.
  const problem = result.problems.find(({ path }) => !missing.includes(path.join(".")));
  if (problem) throw settingsErrors.againstSchema(pathText(problem.path), target.secrets.hideInError(problem.message));
}
