/**
 * Holds LangGraph's loop between supersteps. The hook sits on the loop itself: there it knows the pending tasks,
 * comes before their timeouts and caches, and meets every subgraph, however that is called.
 */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { Gate } from "../../../../protocol/runner/host-methods";
import type { GateTask } from "../../../../protocol/runner/methods";
import { stopOnCall } from "../../drive/line-debugger";
import { describeError } from "../../loading/locations";
import { listened } from "../listened";
import { remember } from "../saver";
import { currentScope, shadowDataOf } from "../shadows/scope";
import { viewsOf } from "./channel-views";
import { reportConflicts } from "./conflicts";
import { noteCalledGraph } from "./lone-node";
import { loadedIdOf, recordFromChannels } from "./observed-loop";
import { mendAnswersById } from "./old-versions";
import { isInSeparateRun, isUnderWay, namespaceIn, runningTasks } from "./separate-loop";
import { shapeOf } from "./shape";
import { watchMutations } from "./mutations";
import { watchTasks } from "./tasks";
import { seriesAround } from "./tries";
import type { Channel, Loop, LoopParams, Pregel, Task } from "./types";
import { restoreUntracked, untrackedAtGate } from "./untracked";
import type { GatedRun, RunningTask, WatchedLoop } from "./watched-loop";

const HALTS: Record<string, Gate["halt"]> = {
  interrupt_before: "interruptBefore",
  interrupt_after: "interruptAfter",
  out_of_steps: "recursionLimit",
};

/** The methods in which a graph turns to its own checkpointer and store. */
const DATA_METHODS = ["_defaults", "getState", "getStateHistory", "bulkUpdateState"];

/** A loop belongs to the run whose saver it uses or whose task waits. Any other, such as a timer's, is left alone. */
const runsBySaver = new WeakMap<object, GatedRun>();
const runsByRoot = new WeakMap<Loop, GatedRun>();
const hooked = new WeakSet<object>();
const shadowed = new WeakSet<object>();

export function gateRun(run: GatedRun): void {
  runsBySaver.set(run.saver, run);
}

export function observeRun(root: Loop, run: GatedRun): void {
  runsByRoot.set(root, { ...run, isObserved: true });
}

export function hookGraph(graph: object): void {
  const compiled = graph as Pregel;
  shadowDataOf(compiled);
  // A subgraph from another package may come with its own copy of LangGraph.
  for (const [, subgraph] of compiled.getSubgraphs()) hookGraph(subgraph);
  let prototype: Pregel | null = compiled;
  while (prototype && !Object.hasOwn(prototype, "_runLoop")) prototype = Object.getPrototypeOf(prototype) as Pregel;
  if (!prototype || shadowed.has(prototype)) return;
  shadowed.add(prototype);
  for (const name of DATA_METHODS) {
    const method = Reflect.get(prototype, name) as (...args: unknown[]) => unknown;
    Reflect.set(prototype, name, function (this: Pregel, ...args: unknown[]) {
      shadowDataOf(this);
      return method.apply(this, args);
    });
  }
  hookLoops(prototype);
}

/** `onStray` gets each loop that belongs to no run, and may make it the root of one before it runs it. */
export function hookLoops(
  prototype: Pregel,
  onStray = (_graph: Pregel, _params: LoopParams, runLoop: () => Promise<void>): Promise<void> => runLoop(),
): void {
  if (hooked.has(prototype)) return;
  hooked.add(prototype);
  const runLoop = prototype._runLoop;
  prototype._runLoop = function (this: Pregel, params) {
    const plain = (): Promise<void> => runLoop.call(this, params);
    return runWatched(this, params, plain) ?? onStray(this, params, () => runWatched(this, params, plain) ?? plain());
  };
}

/** `caller` is the task that has started a separate run. */
function ownerOf(loop: Loop): { run: GatedRun; caller?: RunningTask } | undefined {
  const lender = loop.checkpointer ?? (loop.config.configurable?.__pregel_checkpointer as object);
  const own = runsByRoot.get(loop) ?? runsBySaver.get(lender);
  if (own) return { run: own };
  const task = runningTasks.getStore();
  if (!task || !isUnderWay(task)) return undefined;
  const { run } = task.watched;
  // Within a separate run, a subgraph's namespace says nothing of where it is.
  return run.isObserved && loop.isNested && !isInSeparateRun(task) ? { run } : { run, caller: task };
}

function runWatched(
  graph: Pregel,
  { loop, runner }: LoopParams,
  runLoop: () => Promise<void>,
): Promise<void> | undefined {
  // In a plain run, nothing outranks a subgraph's own store unless the graph around it has one.
  if (graph.store && loop.store && loop.store.store === currentScope()?.suppliedStore) loop.store.store = graph.store;
  const { run, caller } = ownerOf(loop) ?? {};
  if (!run) return undefined;
  const namespace = caller ? namespaceIn(caller) : ((loop.config.configurable?.checkpoint_ns ?? "") as string);
  run.link.guarded(() => {
    watch({ run, graph, loop, runner, namespace, caller });
    runningTasks.getStore()?.output.noteSubgraph(graph, loop);
  });
  const end = (error?: Error): void =>
    run.link.guarded(() => {
      if (!namespace) return;
      const failure =
        error === undefined || run.libraries.langgraph.isGraphBubbleUp(error) ? undefined : describeError(error);
      run.link.report({ kind: "loopEnded", namespace, error: failure, within: failure && seriesAround() });
    });
  const running = listened(
    runLoop(),
    () => end(),
    (error) => end(error as Error),
  );
  if (namespace && !caller && loop.checkpointer) run.stragglers?.add(running);
  return running;
}

function watch(found: Omit<WatchedLoop, "shape" | "writesConfig">): void {
  const { run, graph, loop, runner, namespace, caller } = found;
  const { thread_id = "", __pregel_task_id } = loop.config.configurable ?? {};
  const outerTaskId = caller?.id ?? (__pregel_task_id as string | undefined);
  const shape = shapeOf(graph);
  const writesConfig = (): RunnableConfig => ({
    configurable: { thread_id, checkpoint_ns: namespace, checkpoint_id: loop.checkpoint.id },
  });
  const watched = { ...found, shape, outerTaskId, writesConfig };
  const isObserved = run.isObserved && !caller;
  // An application's graph with no checkpointer gets the host's when it is run again.
  const lacksCheckpoints = isObserved ? namespace !== "" && graph.checkpointer === false : !loop.checkpointer;
  const stateless = caller !== undefined || lacksCheckpoints || undefined;
  run.link.report({
    kind: "loop",
    namespace,
    outerTaskId,
    shape,
    stateless,
    loadedId: isObserved ? loadedIdOf(loop) : undefined,
  });
  noteCalledGraph(namespace, graph);
  const record = caller || isObserved ? recordFromChannels(watched) : undefined;
  if (!record) takeOver(watched);
  run.places.at(namespace).untrackedValues = valuesOf(loop.channels, "UntrackedValue");
  if (!record) mendAnswersById(loop, runner);
  const timeTask = watchTasks(watched);

  let gatedId: string | undefined;
  let isStepUntimed = false;
  let cancelStop: (() => void) | undefined;
  async function gate(goesOn: boolean): Promise<void> {
    if (loop.checkpoint.id === gatedId || !isUnderWay(caller)) return;
    gatedId = loop.checkpoint.id;
    if (!namespace) run.stragglers?.forget();
    if (!run.isObserved) await loop._checkpointerChainedPromise;
    const checkpointId = record?.checkpoint() ?? gatedId;
    const halt = goesOn ? undefined : (HALTS[loop.status] ?? "end");
    const tasks = listed(watched, hasPreparedTasks(halt) ? Object.values(loop.tasks) : await unpreparedTasks(watched));
    const spent = loop.config.recursionLimit - (loop.stop - loop.step + 1);
    const untracked = untrackedAtGate(watched);
    const timed = tasks.flatMap(({ id }) => (loop.tasks[id]?.timeout ? id : []));
    const views = viewsOf(loop.channels, shape.stateKeys, (value) => run.link.hash(value));
    const answer = await run.link
      .gate({
        namespace,
        checkpointId,
        tasks,
        spent,
        ...untracked,
        views,
        timed,
        stepTimed: Boolean(graph.stepTimeout),
        halt,
      })
      // What a task has left running outlives the run.
      .catch((error: unknown) => {
        if (isUnderWay(caller)) throw error;
      });
    record?.afterGate?.();
    isStepUntimed = Boolean(answer && answer.stepUntimed);
    if (!answer) return;
    for (const task of Object.values(loop.tasks)) {
      if (answer.untimed.includes(task.id)) task.timeout = undefined;
      const scratchpad = task.config?.configurable?.__pregel_scratchpad;
      if (scratchpad) scratchpad.subgraphCounter += answer.earlierCalls?.[task.id] ?? 0;
      if (task.id === answer.enter) cancelStop = stopOnCall(graph.nodes[task.name]?.bound?.func);
    }
  }

  const { link } = run;
  const tick = loop.tick.bind(loop);
  const afterFailure = (error: unknown): Promise<void> | undefined => {
    link.guarded(() => reportConflicts(watched, Object.values(loop.tasks), error));
    return loop.status in HALTS ? link.guarded(() => gate(false)) : undefined;
  };
  if (link.mayHold) {
    loop.tick = async (params) => {
      const goesOn = await tick(params).catch(async (error: unknown) => {
        await afterFailure(error);
        link.checkWanted();
        throw error;
      });
      await link.guarded(() => gate(goesOn));
      link.checkWanted();
      return goesOn;
    };
  } else {
    // A gate is then reported at once. Only one at which the loop has prepared no tasks takes longer, and that is its last.
    let lastGate: Promise<void> | undefined;
    loop.tick = (params) =>
      listened(
        tick(params),
        (goesOn) => (lastGate = link.guarded(() => gate(goesOn))),
        (error) => (lastGate = afterFailure(error)),
      );
    const finish = loop.finishAndHandleError.bind(loop);
    loop.finishAndHandleError = (error) =>
      lastGate && !hasPreparedTasks(HALTS[loop.status]) ? lastGate.then(() => finish(error)) : finish(error);
  }

  const runStep = runner.tick.bind(runner);
  runner.tick = (options) => {
    const tasks = Object.values(loop.tasks).filter(({ writes }) => writes.length === 0);
    const reportMutations = link.guarded(() => watchMutations(watched, tasks));
    link.guarded(() => tasks.forEach(timeTask));
    const end = (): void => {
      cancelStop?.();
      if (reportMutations) link.guarded(reportMutations);
    };
    const step = runStep(isStepUntimed ? { ...options, timeout: undefined } : options);
    return link.mayHold ? step.finally(end) : listened(step, end, end);
  };
}

/** Makes the loop record every step, and go on as the run that it replaces would have. */
function takeOver(watched: WatchedLoop): void {
  const { run, loop, namespace, outerTaskId } = watched;
  const place = run.places.at(namespace);
  const loaded = loop.checkpointer && place.loaded;
  loop.checkpointer ??= run.saver;
  if (loop.durability === "exit") loop.durability = "async";

  if (loaded) remember(run.link, place, loop.checkpoint.channel_values);
  const { takesInput, spent, triggers, bookkeeping } = loaded ?? {};
  // A retry resumes in a plain run too, even a subgraph that remembers a finished call.
  if (takesInput && !run.retried.has(outerTaskId ?? "")) delete loop.config.configurable?.__pregel_resuming;
  if (spent !== undefined) {
    const limit = loop.config.recursionLimit;
    loop.stop = loop.step - 1 + (spent < limit ? limit - spent : limit);
  }
  watched.isUnbroken = triggers !== undefined;
  if (triggers) loop.updatedChannels = new Set(triggers);
  restoreUntracked(watched, bookkeeping);
  place.omittedValues = valuesOf(loop.channels, "DeltaChannel");
}

function valuesOf(channels: Record<string, Channel>, kind: string): () => Record<string, unknown> {
  const chosen = Object.entries(channels).filter(([, channel]) => channel.lc_graph_name === kind);
  return () =>
    Object.fromEntries(chosen.flatMap(([key, channel]) => (channel.isAvailable() ? [[key, channel.get()]] : [])));
}

function hasPreparedTasks(halt: Gate["halt"]): boolean {
  return halt !== "interruptAfter" && halt !== "recursionLimit";
}

function listed({ graph, loop }: WatchedLoop, tasks: Pick<Task, "id" | "name" | "path">[]): GateTask[] {
  // A resumed step has its error handlers from the start.
  return tasks
    .filter(({ name }) => !graph.nodes[name]?.isErrorHandler)
    .map(({ id, name, path }) =>
      path?.[0] === "__pregel_push"
        ? { id, name, triggers: [], sendIndex: Number(path[1]) }
        : {
            id,
            name,
            triggers: graph.nodes[name]!.triggers.filter((channel) => loop.channels[channel]?.isAvailable()),
          },
    );
}

async function unpreparedTasks({
  run,
  graph,
  loop,
  namespace,
}: WatchedLoop): Promise<Pick<Task, "id" | "name" | "path">[]> {
  const channel_values = { ...loop.checkpoint.channel_values, ...run.places.at(namespace).omittedValues?.() };
  const config = loop.checkpointConfig;
  const checkpoint = { ...loop.checkpoint, channel_values };
  const saved = { config, checkpoint, metadata: loop.checkpointMetadata, pendingWrites: [] };
  return (await graph._prepareStateSnapshot({ config, saved, saver: run.saver })).tasks;
}
