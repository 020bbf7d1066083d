/** Gathers what a step's tasks got and gave, for the runner to write as a test. */
import { resolve } from "node:path";
import { START } from "../../protocol/graph";
import type { RequestArguments, ResponseBodies } from "../../protocol/requests";
import type { TestCase } from "../../protocol/runner";
import type { Hash, Json, Value } from "../../protocol/values";
import type { CallRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { listItems } from "../../values/blobs";
import { isListNode, isObject, isTagged } from "../../values/forms";
import { sessionErrors } from "../errors";
import { innermost, wayInside } from "../position";
import type { Session } from "../session";
import { pathOf } from "../shapes";
import { retryErrors } from "./errors";
import { placeholderEnv, withPlaceholders } from "./placeholders";

const PROMPT_LENGTH = 80;

interface Done {
  execution: Execution;
  task: TaskRecord;
}

export async function saveAsTest(
  session: Session,
  { checkpointId, taskId, file }: RequestArguments<"langgraph/saveAsTest">,
): Promise<ResponseBodies["langgraph/saveAsTest"]> {
  const { graph, settings } = session;
  const runner = await graph.runner();
  const { thread, shapes, position } = session.scene({ checkpointId });
  if (position.length === 0) throw sessionErrors.emptyThread();
  const { via, graphPath, step } = innermost(position).checkpoint;
  if (shapes.at(graphPath)?.bareState) throw retryErrors.entrypoint("Save as Test");
  if (via === undefined) throw retryErrors.noStep();
  const execution = thread.execution(via);
  const done = execution.tasks.filter(({ name, status, dynamic }) => name !== START && status === "done" && !dynamic);
  const tasks = done.filter(({ id }) => taskId === undefined || id === taskId);
  if (tasks.length === 0) throw taskId === undefined ? retryErrors.noStep() : retryErrors.unknownTask(taskId);
  const gone = tasks.find(({ name }) => !shapes.node(graphPath, name));
  if (gone) throw retryErrors.nodeGone(pathOf(graphPath, gone.name));

  const cases: TestCase[] = [];
  for (const task of tasks) {
    const namesakes = done.filter(({ name }) => name === task.name);
    const which = namesakes.length > 1 ? `, task ${namesakes.indexOf(task) + 1}` : "";
    const all = withInnerTasks(thread, { execution, task });
    cases.push({
      title: `${pathOf(graphPath, task.name).replace(/\p{Cc}/gu, " ")} gives its update of step ${step}${which}`,
      path: [...graphPath, task.name],
      state: thread.checkpoint(execution.checkpointId).state,
      input: task.input,
      replies: all.flatMap((each) => repliesOf(thread, each.task)),
      answers: (await Promise.all(all.map((each) => answersOf(thread, each)))).flat(),
      update: task.update ?? [],
      targets: task.targets ?? [],
    });
  }
  return runner.request("writeTest", {
    file: file && resolve(graph.project.cwd, file),
    cases,
    settings: {
      ...settings,
      threadId: thread.id,
      configurable: settings.configurable && withPlaceholders(settings.configurable),
      context: settings.context && withPlaceholders(settings.context),
    },
    storeItems: graph.description.hasStore ? [] : thread.store.storeItems(thread.graph),
    env: await placeholderEnv(graph.project.env, graph.description.files),
    blobs: thread.values.closure(cases.flatMap(hashesIn)),
  });
}

function hashesIn({ state, input, replies, update }: TestCase): Hash[] {
  const given = input === undefined ? Object.values(state) : [...Object.values(state), input];
  return [...given, ...replies.map(({ message }) => message), ...update.map(([, hash]) => hash)];
}

/** The task, the functional API's calls in its step, and the tasks of the subgraphs that it ran, oldest first. */
function withInnerTasks(thread: Thread, own: Done): Done[] {
  const { execution, task } = own;
  const inner = Object.entries(execution.inner ?? {}).filter(([, { taskId }]) => taskId === task.id);
  const steps = [...wayInside(thread, { ...execution, inner: Object.fromEntries(inner) })].reverse();
  return [
    own,
    ...execution.tasks.filter(({ dynamic }) => dynamic).map((call) => ({ execution, task: call })),
    ...steps.flatMap(({ execution }) => execution?.tasks.map((task) => ({ execution, task })) ?? []),
  ];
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
  return last
    .filter((call) => !isSuperseded(call))
    .sort((a, b) => (a.replyKey === b.replyKey ? (a.repeat ?? 0) - (b.repeat ?? 0) : 0))
    .map(({ input, output }) => ({ prompt: promptOf(thread, input), message: output! }));
}

function promptOf({ values }: Thread, input: Hash): string {
  const message = values.shown(values.items(input)?.at(-1) ?? input);
  const content: Json = (isObject(message) ? message.content : message) ?? "";
  const texts = [content].flat().map((block) => (isObject(block) ? block.text : block));
  const text = texts.filter((part) => typeof part === "string").join("");
  return [...text.slice(-2 * PROMPT_LENGTH)].slice(-PROMPT_LENGTH).join("");
}

async function answersOf(thread: Thread, { execution, task }: Done): Promise<Value[]> {
  const { namespace } = thread.checkpoint(execution.checkpointId);
  const saved = await thread.store.checkpoints.read(thread.address(namespace, execution.id));
  const write = saved?.pendingWrites.findLast(([taskId, channel]) => taskId === task.id && channel === "__resume__");
  if (!write) return [];
  const answers = thread.values.read(write[2]);
  return isListNode(answers) ? listItems(answers, thread.values.read).map(thread.values.read) : [answers];
}
