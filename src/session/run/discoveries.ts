/** Notes what a run shows of the graph that its code does not declare, for the diagram. */
import { isDeepStrictEqual } from "node:util";
import { END } from "../../protocol/names";
import type { Hash } from "../../protocol/values";
import type { TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { SENDS_CHANNEL, sendsIn } from "../sends";
import { edgesFrom, mergeShapes, nodeOf, pathOf, type Shapes } from "../shapes";
import type { LiveTask, Loop } from "./loop";

/** The nodes that a task's writes make pending, by the names of LangGraph's own channels. */
export function targetsOf(thread: Thread, writes: [string, Hash][]): string[] {
  const targets = writes.flatMap(([channel, hash]) => {
    if (channel === SENDS_CHANNEL) return sendsIn(thread.values, hash).map(({ fields }) => String(fields?.node));
    return /^(branch:to|join):/.test(channel) ? channel.slice(channel.lastIndexOf(":") + 1) : [];
  });
  return [...new Set(targets)];
}

/** Where a finished task led. A `goto` to the end leaves no write, and does not stop the node's other edges. */
export function waysOut({ targets = [], goto }: TaskRecord): string[] {
  return targets.length === 0 || goto?.includes(END) ? [...targets, END] : targets;
}

export function noteSubgraph(thread: Thread, shapes: Shapes, { graphPath, shape }: Loop): void {
  // A function's code shows one subgraph at most, and it may call others.
  const declared = shapes.declared(graphPath);
  const isCalled = graphPath.length > 0 && shapes.node(graphPath.slice(0, -1), graphPath.at(-1)!)?.callsSubgraph;
  if (declared && (!isCalled || isDeepStrictEqual(declared, shape))) return;
  const known = shapes.at(graphPath);
  // Through JSON, so that it compares equal to the copy that the store gives back.
  const merged = JSON.parse(JSON.stringify(mergeShapes(known, shape))) as typeof shape;
  if (!declared && isDeepStrictEqual(known, merged)) return;
  thread.setDetails({ subgraphs: { ...thread.details.subgraphs, [pathOf(graphPath)]: merged } });
}

export function noteEdges(thread: Thread, { loop, task }: LiveTask): void {
  if (!nodeOf(loop.shape, task.name)) return;
  const declared = edgesFrom(loop.shape, task.name);
  for (const target of waysOut(task)) {
    if (!declared.some((edge) => edge.target === target)) noteEdge(thread, loop, task.name, target);
  }
}

/** A call of the functional API is drawn below the node that was running. */
export function noteCall(thread: Thread, { loop, execution, task }: LiveTask): void {
  const callers: TaskRecord[] = [];
  // The step's own tasks come first, and thousands of calls may follow them.
  for (const other of execution.tasks) {
    if (other.dynamic || (other.status === "pending" && callers.push(other) > 1)) break;
  }
  if (callers.length === 1 && !nodeOf(loop.shape, task.name)) noteEdge(thread, loop, callers[0]!.name, task.name, true);
}

function noteEdge(thread: Thread, loop: Loop, source: string, target: string, call?: true): void {
  const { edges = [] } = thread.details;
  const graphPath = pathOf(loop.graphPath);
  if (edges.some((edge) => edge.graphPath === graphPath && edge.source === source && edge.target === target)) return;
  thread.setDetails({ edges: [...edges, { graphPath, source, target, call }] });
}
