/** Gathers what a step's tasks got and gave, for the runner to write as a test. */
import { resolve } from "node:path";
import type { RequestArguments, ResponseBodies } from "../../protocol/client/requests";
import { START } from "../../protocol/names";
import type { TestCase } from "../../protocol/runner/methods";
import type { Hash, Json } from "../../protocol/values";
import type { CallRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isObject, isTagged } from "../../values/forms";
import { wayInside } from "../position";
import type { Aside } from "../run/aside";
import { checkpointOf, turnAt } from "../scene";
import { pathOf } from "../shapes";
import { retryErrors } from "./errors";
import { placeholderEnv, withoutCredentials, withPlaceholders } from "./placeholders";

const PROMPT_LENGTH = 80;

export async function saveAsTest(
  { runner, scene, target, settings: all }: Aside,
  { taskId, file }: RequestArguments<"langgraph/saveAsTest">,
): Promise<ResponseBodies["langgraph/saveAsTest"]> {
  const { thread, shapes } = scene;
  const settings = all.forRun(all.recorded(turnAt(scene)), thread.id);
  const { via, graphPath, step } = checkpointOf(scene);
  if (shapes.at(graphPath)?.bareState) throw retryErrors.entrypoint("Save as Test");
  if (via === undefined) throw retryErrors.noStep();
  const execution = thread.execution(via);
  const done = execution.tasks.filter(({ name, status, dynamic }) => name !== START && status === "done" && !dynamic);
  const tasks = done.filter(({ id }) => taskId === undefined || id === taskId);
  if (tasks.length === 0) throw taskId === undefined ? retryErrors.noStep() : retryErrors.unknownTask(taskId);
  const gone = tasks.find(({ name }) => !shapes.node(graphPath, name));
  if (gone) throw retryErrors.nodeGone(pathOf(graphPath, gone.name));

  const cases = tasks.map((task): TestCase => {
    const namesakes = done.filter(({ name }) => name === task.name);
    const which = namesakes.length > 1 ? `, task ${namesakes.indexOf(task) + 1}` : "";
    return {
      title: `${pathOf(graphPath, task.name).replace(/\p{Cc}/gu, " ")} gives its update of step ${step}${which}`,
      path: [...graphPath, task.name],
      state: thread.checkpoint(execution.checkpointId).state,
      input: task.input,
      replies: withInnerTasks(thread, execution, task).flatMap((each) => repliesOf(thread, each)),
      answers: task.answered ?? [],
      update: task.update ?? [],
      targets: task.targets ?? [],
    };
  });
  // The store keeps no history. What was written since the step began is left out, as most of that is new.
  const { startedAt = new Date().toISOString() } = execution;
  const storeItems = thread.store.storeItems(thread.graph).filter(({ updatedAt = "" }) => updatedAt <= startedAt);
  const test = await runner.request("writeTest", {
    file: file && resolve(target.project.cwd, file),
    cases,
    settings: {
      ...settings,
      threadId: thread.id,
      configurable: settings.configurable && withPlaceholders(settings.configurable),
      context: settings.context && withPlaceholders(settings.context),
    },
    storeItems: target.description.hasStore ? [] : storeItems,
    env: await placeholderEnv(target.project.env, target.files),
    blobs: thread.values.closure(cases.flatMap(hashesIn)),
  });
  return { ...test, text: withoutCredentials(test.text, target.project.env) };
}

function hashesIn({ state, input, replies, update }: TestCase): Hash[] {
  const given = input === undefined ? Object.values(state) : [...Object.values(state), input];
  return [...given, ...replies.map(({ message }) => message), ...update.map(([, hash]) => hash)];
}

/** The task, the functional API's calls in its step, and the tasks of the subgraphs that it ran, oldest first. */
function withInnerTasks(thread: Thread, execution: Execution, task: TaskRecord): TaskRecord[] {
  const inner = Object.entries(execution.inner ?? {}).filter(([, { taskId }]) => taskId === task.id);
  const steps = [...wayInside(thread, { ...execution, inner: Object.fromEntries(inner) })].reverse();
  const calls = execution.tasks.filter(({ dynamic }) => dynamic);
  return [task, ...calls, ...steps.flatMap((level) => level.execution?.tasks ?? [])];
}

/** Of the go that succeeded: a task's record also has the calls from before it failed or was interrupted. */
function repliesOf(thread: Thread, { calls = [], attempts = 1 }: TaskRecord): TestCase["replies"] {
  const all = calls.flatMap((id) => thread.calls.get(id) ?? []);
  const last = all.filter(({ callKind, output, executionId }) => {
    const isChat = callKind === "model" && output !== undefined && isTagged(thread.values.read(output));
    return isChat && executionId === all.at(-1)!.executionId;
  });
  const isSuperseded = (call: CallRecord): boolean =>
    attempts > 1 && last.findLast(({ replyKey }) => replyKey === call.replyKey) !== call;
  // Identical calls are answered in the order in which they start, and were recorded as they ended.
  return last
    .filter((call) => !isSuperseded(call))
    .map((call, _index, kept) => ({ call, first: kept.findIndex(({ replyKey }) => replyKey === call.replyKey) }))
    .sort((a, b) => a.first - b.first || (a.call.repeat ?? 0) - (b.call.repeat ?? 0))
    .map(({ call }) => ({ prompt: promptOf(thread, call.input), message: call.output! }));
}

function promptOf({ values }: Thread, input: Hash): string {
  const message = values.shown(values.items(input)?.at(-1) ?? input);
  const content: Json = (isObject(message) ? message.content : message) ?? "";
  const texts = [content].flat().map((block) => (isObject(block) ? block.text : block));
  const text = texts.filter((part) => typeof part === "string").join("");
  return [...text.slice(-2 * PROMPT_LENGTH)].slice(-PROMPT_LENGTH).join("");
}
