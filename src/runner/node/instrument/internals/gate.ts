/**
 * Holds LangGraph's loop between supersteps. The hook sits on the loop itself: there it knows the pending tasks,
 * comes before their timeouts and caches, and meets every subgraph, however that is called.
 */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { GateTask, HostParams } from "../../../../protocol/runner/methods";
import { stopOnCall } from "../../drive/line-debugger";
import { noteCalledGraph } from "./lone-node";
import { mendAnswersById } from "./old-versions";
import { shapeOf } from "./shape";
import { watchMutations } from "./mutations";
import { watchTasks } from "./tasks";
import type { Channel, Loop, Pregel, StepRunner, Task } from "./types";
import type { GatedRun, WatchedLoop } from "./watched-loop";

const HALTS: Record<string, HostParams<"gate">["halt"]> = {
  interrupt_before: "interruptBefore",
  interrupt_after: "interruptAfter",
  out_of_steps: "recursionLimit",
};

/** A loop belongs to the run whose saver it uses. Any other, such as a timer's own `invoke`, is left alone. */
const runsBySaver = new WeakMap<object, GatedRun>();
const hooked = new WeakSet<object>();

export function gateRun(compiled: object, run: GatedRun): void {
  runsBySaver.set(run.saver, run);
  hookClassOf(compiled as Pregel);
}

function hookClassOf(compiled: Pregel): void {
  // A subgraph from another package may come with its own copy of LangGraph.
  for (const [, subgraph] of compiled.getSubgraphs()) hookClassOf(subgraph);
  let prototype: Pregel | null = compiled;
  while (prototype && !Object.hasOwn(prototype, "_runLoop")) prototype = Object.getPrototypeOf(prototype) as Pregel;
  if (!prototype || hooked.has(prototype)) return;
  hooked.add(prototype);
  const runLoop = prototype._runLoop;
  prototype._runLoop = function (this: Pregel, params) {
    const { loop, runner } = params;
    const run = runsBySaver.get(loop.checkpointer ?? (loop.config.configurable?.__pregel_checkpointer as object));
    if (!run) return runLoop.call(this, params);
    watch(run, this, loop, runner);
    const namespace = loop.config.configurable?.checkpoint_ns as string | undefined;
    return runLoop.call(this, params).finally(() => namespace && run.link.report({ kind: "loopEnded", namespace }));
  };
}

function watch(run: GatedRun, graph: Pregel, loop: Loop, runner: StepRunner): void {
  const { thread_id, checkpoint_ns, __pregel_task_id } = loop.config.configurable ?? {};
  const namespace = (checkpoint_ns as string | undefined) ?? "";
  const outerTaskId = __pregel_task_id as string | undefined;
  const shape = shapeOf(graph);
  const writesConfig = (): RunnableConfig => ({
    configurable: { thread_id, checkpoint_ns: namespace, checkpoint_id: loop.checkpoint.id },
  });
  const watched = { run, graph, shape, loop, runner, namespace, outerTaskId, writesConfig };
  run.link.report({ kind: "loop", namespace, outerTaskId, shape, stateless: !loop.checkpointer || undefined });
  noteCalledGraph(namespace, graph);
  prepare(watched);
  mendAnswersById(loop, runner);
  const timeTask = watchTasks(watched);

  let gatedId: string | undefined;
  let untimed: string[] = [];
  let cancelStop: (() => void) | undefined;
  async function gate(goesOn: boolean): Promise<void> {
    if (loop.checkpoint.id === gatedId) return;
    gatedId = loop.checkpoint.id;
    await loop._checkpointerChainedPromise;
    const halt = goesOn ? undefined : (HALTS[loop.status] ?? "end");
    const tasks = await pendingTasks(watched, halt);
    const spent = loop.config.recursionLimit - (loop.stop - loop.step + 1);
    const unsaved = Object.entries(run.places.at(namespace).untrackedValues!());
    const untracked = unsaved.flatMap(([key, value]) => (value == null ? [] : key));
    const answer = await run.link.gate({ namespace, checkpointId: gatedId, tasks, spent, untracked, halt });
    ({ untimed } = answer);
    for (const task of Object.values(loop.tasks)) {
      if (untimed.includes(task.id)) task.timeout = undefined;
      const scratchpad = task.config?.configurable?.__pregel_scratchpad;
      if (scratchpad) scratchpad.subgraphCounter += answer.earlierCalls?.[task.id] ?? 0;
      if (task.id === answer.enter) cancelStop = stopOnCall(graph.nodes[task.name]?.bound?.func);
    }
  }

  const tick = loop.tick.bind(loop);
  loop.tick = async (params) => {
    const goesOn = await tick(params).catch(async (error: unknown) => {
      if (loop.status in HALTS) await gate(false);
      throw error;
    });
    await gate(goesOn);
    return goesOn;
  };

  const runStep = runner.tick.bind(runner);
  runner.tick = async (options) => {
    const tasks = Object.values(loop.tasks).filter(({ writes }) => writes.length === 0);
    const reportMutations = watchMutations(watched, tasks);
    tasks.forEach(timeTask);
    try {
      await runStep(untimed.length > 0 ? { ...options, timeout: undefined } : options);
    } finally {
      cancelStop?.();
      reportMutations();
    }
  };
}

/** Makes the loop record every step, and go on as the run that it replaces would have. */
function prepare({ run, graph, loop, namespace, outerTaskId }: WatchedLoop): void {
  loop.checkpointer ??= run.saver;
  if (loop.durability === "exit") loop.durability = "async";
  // In a plain run, nothing outranks a subgraph's own store unless the graph around it has one.
  if (graph.store && loop.store && loop.store.store === run.suppliedStore) loop.store.store = graph.store;

  const place = run.places.at(namespace);
  // A retry resumes in a plain run too, even a subgraph that remembers a finished call.
  if (place.takesInput && !run.retried.has(outerTaskId ?? "")) delete loop.config.configurable?.__pregel_resuming;
  if (place.spent !== undefined) {
    const limit = loop.config.recursionLimit;
    loop.stop = loop.step - 1 + (place.spent < limit ? limit - place.spent : limit);
    place.spent = undefined;
  }
  if (place.triggers) loop.updatedChannels = new Set(place.triggers);
  place.triggers = undefined;
  for (const [key, value] of Object.entries(run.takenOver?.get(namespace)?.untrackedValues?.() ?? {})) {
    loop.channels[key]?.update([value]);
  }
  place.omittedValues = valuesOf(loop.channels, "DeltaChannel");
  place.untrackedValues = valuesOf(loop.channels, "UntrackedValue");
}

function valuesOf(channels: Record<string, Channel>, kind: string): () => Record<string, unknown> {
  const chosen = Object.entries(channels).filter(([, channel]) => channel.lc_graph_name === kind);
  return () =>
    Object.fromEntries(chosen.flatMap(([key, channel]) => (channel.isAvailable() ? [[key, channel.get()]] : [])));
}

async function pendingTasks(watched: WatchedLoop, halt: HostParams<"gate">["halt"]): Promise<GateTask[]> {
  const { graph, loop } = watched;
  const isPrepared = halt !== "interruptAfter" && halt !== "recursionLimit";
  const tasks = isPrepared ? Object.values(loop.tasks) : await unpreparedTasks(watched);
  return tasks.map(({ id, name, path }) =>
    path?.[0] === "__pregel_push"
      ? { id, name, triggers: [], sendIndex: Number(path[1]) }
      : { id, name, triggers: graph.nodes[name]!.triggers.filter((channel) => loop.channels[channel]?.isAvailable()) },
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
