/** Gathers what a step's tasks got and gave, for the runner to write as a test. */
import { resolve } from "node:path";
import type { RequestArguments, ResponseBodies } from "../../protocol/client/requests";
import { START } from "../../protocol/names";
import type { TestCase } from "../../protocol/runner/methods";
import type { Hash, Value } from "../../protocol/values";
import type { Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { mapValues } from "../../values/forms";
import { inlined } from "../../values/inline";
import { VARYING, withMarks } from "../calls/varying";
import { mapTexts } from "../credentials/leaves";
import { refuseOversize } from "../inspect/oversize";
import { itemsAsTheyWere } from "../long-term-store/supplied";
import { pastPosition, wayInside } from "../position";
import { probeErrors } from "../probe-errors";
import type { Aside } from "../run/aside";
import { checkpointOf } from "../scene";
import { pathOf } from "../shapes";
import { settingsOf } from "../turn-settings/in-force";
import type { FileTarget } from "../targets/target";
import { sourceOf } from "./layout";
import { environmentForTest, forLabels, withPlaceholders } from "./placeholders";
import { repliesOf } from "./prompts";
import { expected, given } from "./values";

export async function saveAsTest(
  { runner, scene, target, settings: all }: Aside & { target: FileTarget },
  { taskId, file }: RequestArguments<"langgraph/saveAsTest">,
): Promise<ResponseBodies["langgraph/saveAsTest"]> {
  const { thread, shapes } = scene;
  const { project, secrets } = target;
  const { via, graphPath, step, createdAt } = checkpointOf(scene);
  if (shapes.at(graphPath)?.bareState) throw probeErrors.entrypoint("Save as Test");
  if (via === undefined) throw probeErrors.noStep();
  const execution = thread.execution(via);
  const settings = all.forRun(all.recorded(settingsOf(thread, execution)), thread.id);
  const done = execution.tasks.filter(({ name, status, dynamic }) => name !== START && status === "done" && !dynamic);
  const tasks = done.filter(({ id }) => taskId === undefined || id === taskId);
  if (tasks.length === 0) throw taskId === undefined ? probeErrors.noStep() : probeErrors.unknownTask(taskId);
  const gone = tasks.find(({ name }) => !shapes.node(graphPath, name));
  if (gone) throw probeErrors.nodeGone(pathOf(graphPath, gone.name));

  const before = thread.checkpoint(execution.checkpointId);
  const storeItems = itemsAsTheyWere(thread, pastPosition(thread, before));
  const inputs = [...Object.values(before.state), ...tasks.flatMap(({ input }) => input ?? [])];
  refuseOversize(thread.values, [["The step's input", inputs]]);
  const without = <Data>(data: Data): Data => withPlaceholders(data, project.env, secrets);
  const read = (hash: Hash): Value => without(inlined(thread.values.read(hash), thread.values.read));
  const labelsReplaced = (text: string): string => forLabels(text, project.env, secrets);
  const times = [execution.startedAt ?? createdAt, createdAt].map((time) => new Date(time));
  const known = JSON.stringify([inputs.map(read), settings, storeItems, tasks.map(({ answered }) => answered)]);
  const promptText = (text: string): string =>
    withMarks(labelsReplaced(secrets.certain.replace(text)), { times, given: known });

  const cases = tasks.map((task): TestCase => {
    const namesakes = done.filter(({ name }) => name === task.name);
    const which = namesakes.length > 1 ? `, task ${namesakes.indexOf(task) + 1}` : "";
    const replies = withInnerTasks(thread, execution, task)
      .flatMap((each) => repliesOf(thread, each, promptText))
      .map(({ prompt, message }) => ({ prompt, reply: given(read(message)) }));
    const occasion = { times, given: known + JSON.stringify(replies) };
    // What the node only passes on is the user's data, whatever date is in it.
    const marked = (text: string): string =>
      occasion.given.includes(JSON.stringify(text).slice(1, -1)) ? text : withMarks(text, occasion);
    const writes = (task.update ?? []).map(([key, hash]): [string, Value] => [key, read(hash)]);
    return {
      title: `${pathOf(graphPath, task.name).replace(/\p{Cc}/gu, " ")} gives its update of step ${step}${which}`,
      node: task.name,
      input: task.input === undefined ? undefined : given(read(task.input)),
      replies,
      answers: without(task.answered ?? []),
      expected: expected(writes, marked),
      targets: task.targets?.toSorted() ?? [],
    };
  });
  const written = await runner.request("writeTest", {
    file: file && resolve(project.cwd, file),
    graphPath,
    stateKeys: shapes.at(graphPath)!.stateKeys,
    state: mapValues(before.state, (hash) => given(read(hash))),
    cases,
    settings: mapTexts(settings, labelsReplaced),
    storeItems: target.description.hasStore ? [] : without(storeItems),
    env: await environmentForTest(project, target.files, secrets),
    varying: VARYING,
  });
  return { file: written.file, text: sourceOf(written.statements, written.indent) };
}

/** The task, the functional API's calls in its step, and the tasks of the subgraphs that it ran, oldest first. */
function withInnerTasks(thread: Thread, execution: Execution, task: TaskRecord): TaskRecord[] {
  const inner = Object.entries(execution.inner ?? {}).filter(([, { taskId }]) => taskId === task.id);
  const steps = [...wayInside(thread, { ...execution, inner: Object.fromEntries(inner) })].reverse();
  const calls = execution.tasks.filter(({ dynamic }) => dynamic);
  return [task, ...calls, ...steps.flatMap((level) => level.execution?.tasks ?? [])];
}
