/** The project's named sets of settings. No credential goes into their file, and none comes out of it. */
import { readSets, saveSet, setsFileOf } from "../../project/setting-sets";
import type { RequestArguments } from "../../protocol/client/requests";
import type { GivenSettings, SettingsBodies, SettingSet, SettingSets } from "../../protocol/client/settings";
import { UserError } from "../../protocol/errors";
import { HIDDEN } from "../../protocol/names";
import { plainJson } from "../../protocol/typed-json";
import type { JsonObject } from "../../protocol/values";
import { hidden, hiddenNamesIn } from "../credentials/hide";
import { checkDepth } from "../input";
import type { Target } from "../targets/target";

export function listSets({ project, secrets }: Target, spelled = false): SettingSets {
  const file = setsFileOf(project.cwd);
  let written: SettingSet[];
  try {
    written = readSets(file);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { file, sets: [], problem: { message: error.message, source: error.source ?? { path: file, line: 1 } } };
  }
  const sets = written.map((set) => ({ ...set, ...hidden(set, secrets) }));
  const [problem] = written.flatMap((set, at) => {
    const name = hiddenNamesIn(sets[at]!).find((each) => !hiddenNamesIn(set).includes(each));
    if (name === undefined) return [];
    const message = `${file}:${set.line}: ${name} of "${set.name}" looks like a credential, so it is not used. Write "${HIDDEN}" in its place before you commit the file.`;
    return [{ message, source: { path: file, line: set.line } }];
  });
  return {
    file,
    sets: spelled ? sets : (plainJson(sets as unknown as JsonObject[]) as unknown as SettingSet[]),
    problem,
  };
}

export function keepSet(
  { project, secrets }: Target,
  { name, replace = false, ...given }: RequestArguments<"langgraph/saveSettingSet">,
): SettingsBodies["langgraph/saveSettingSet"] {
  const file = setsFileOf(project.cwd);
  const settings: GivenSettings = hidden(checkDepth(given as JsonObject), secrets);
  saveSet(file, name, settings, replace);
  return { file, hidden: hiddenNamesIn(settings) };
}
