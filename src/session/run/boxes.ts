/**
 * Gives each graph that a node's code calls a box of its own on the diagram. Their nodes share paths, such as
 * `tools/model`, so a box has a key that names the graph too: `tools:researcher`.
 */
import { isDeepStrictEqual } from "node:util";
import type { GraphShape } from "../../protocol/graph";
import { END, START } from "../../protocol/names";
import type { CalledGraph } from "../../store/records";
import type { Thread } from "../../store/thread";
import { fieldsOf } from "../../values/forms";
import { conversationItems, conversationKeys, toolCallsOf } from "../conversation";
import { sentToolCall } from "../sends";
import { boxKey, graphKeyOf, keyIn, mergeShapes, nodeOf, pathOf } from "../shapes";
import type { LiveTask, Loop } from "./loop";

const UNNAMED = /^(subgraph \d+)?$/;

const keys = new WeakMap<Loop, string>();

/** The key of the loop's box, which is added to the thread if it is new. Nothing where the key is the path. */
export function takeBox(thread: Thread, loop: Loop): string | undefined {
  if (!loop.outer) return undefined;
  if (!keys.has(loop)) keys.set(loop, noteBox(thread, loop.outer, loop.shape));
  return keys.get(loop) === pathOf(loop.graphPath) ? undefined : keys.get(loop);
}

function noteBox(thread: Thread, outer: LiveTask, seen: GraphShape): string {
  const caller = keyIn(graphKeyOf(thread.checkpoint(outer.execution.checkpointId)), outer.task.name);
  const { subgraph: declared, callsSubgraph } = nodeOf(outer.loop.shape, outer.task.name) ?? {};
  if (declared && (!callsSubgraph || isDeepStrictEqual(declared, seen))) return caller;

  const { called = [] } = thread.details;
  const siblings = called.filter((graph) => graph.caller === caller);
  const label = declared && areAlike(declared, seen) ? "" : labelOf(thread, outer, seen, siblings, !!declared);
  const known = siblings.find((graph) => graph.label === label);
  // Through JSON, so that it compares equal to the copy that the store gives back.
  const shape = JSON.parse(JSON.stringify(mergeShapes(known?.shape, seen))) as GraphShape;
  if (!known) thread.setDetails({ called: [...called, { caller, label, shape }] });
  else if (!isDeepStrictEqual(known.shape, shape))
    thread.setDetails({ called: called.map((graph) => (graph === known ? { ...known, shape } : graph)) });
  return boxKey(caller, label);
}

/** Its own name, else that of the tool which calls it. Graphs with neither are told apart by their nodes. */
function labelOf(
  thread: Thread,
  outer: LiveTask,
  seen: GraphShape,
  siblings: CalledGraph[],
  hasDeclared: boolean,
): string {
  const name = seen.name ?? toolRunBy(thread, outer);
  if (name) return name;
  const unnamed = siblings.filter(({ label }) => UNNAMED.test(label));
  const others = unnamed.filter(({ label }) => label !== "").length;
  const isFirst = unnamed.length === 0 && !hasDeclared;
  return unnamed.find(({ shape }) => areAlike(shape, seen))?.label ?? (isFirst ? "" : `subgraph ${others + 2}`);
}

function areAlike(one: GraphShape, other: GraphShape): boolean {
  return one.name === other.name && one.nodes.some(({ name }) => name !== START && name !== END && nodeOf(other, name));
}

/** Nothing for a task that runs several. */
function toolRunBy(thread: Thread, { loop, execution, task }: LiveTask): string | undefined {
  if (!nodeOf(loop.shape, task.name)?.runsTools) return undefined;
  const { values } = thread;
  const { state } = thread.checkpoint(execution.checkpointId);
  const sent = sentToolCall(values, task.input);
  const lastMessages = conversationKeys(values, state).flatMap(
    (key) => conversationItems(values, state[key])?.at(-1) ?? [],
  );
  const calls = sent ? [sent] : lastMessages.flatMap((hash) => toolCallsOf(fieldsOf(values.read(hash)) ?? {}));
  const [name, ...others] = new Set(calls.map((call) => call.name));
  return typeof name === "string" && others.length === 0 ? name : undefined;
}
