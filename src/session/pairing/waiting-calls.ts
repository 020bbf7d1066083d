/** The calls at a conversation's end that have no result yet, and whether the pending nodes can still give one. */
import type { GraphShape, ShapeNode } from "../../protocol/graph";
import { END, START } from "../../protocol/names";
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { conversationItems, entriesOf, isAnswered, messageType, pair, type Exchange } from "../conversation";
import { edgesFrom, nodeOf, type Shapes } from "../shapes";

/** A checkpoint, also one that is not stored yet. */
export type Moment = Pick<CheckpointRecord, "parentId" | "graphPath" | "state" | "tasks" | "nodes" | "restores">;

interface Waiting {
  replyId: string;
  calls: Exchange["calls"];
}

/** What the prebuilt agents, and most that are written by hand, call the node that asks the model. */
const MODEL_NODE = /^(?:agent|model|model_request)$/;

/** A hook of Deep Agents, which gives every call that lacks one a result. */
const PATCHES_CALLS = /^patchToolCalls/i;

/** Every step asks about every key, and must not read a large value again for it. */
const known = new WeakMap<Values, Map<Hash, Waiting | undefined>>();

export function waitingIn(values: Values, hash: Hash | undefined): Waiting | undefined {
  if (hash === undefined) return undefined;
  if (!known.has(values)) known.set(values, new Map());
  const byHash = known.get(values)!;
  if (!byHash.has(hash)) {
    const items = conversationItems(values, hash) ?? [];
    const last = items.findLastIndex((item) => messageType(values.read(item)) !== "tool");
    const entries = entriesOf(values, items.slice(Math.max(0, last)));
    const [exchange] = pair(entries).exchanges;
    byHash.set(
      hash,
      exchange && !isAnswered(exchange) ? { replyId: entries[0]!.id, calls: exchange.calls } : undefined,
    );
  }
  return byHash.get(hash);
}

/**
 * Whether the run will go on without results for the waiting calls. Code that is not understood has the benefit of the
 * doubt, until some of the reply's calls have results: then the tools have had their turn. `asking` are nodes that are
 * known to ask a model.
 */
export function areStranded(
  thread: Thread,
  shapes: Shapes,
  moment: Moment,
  key: string,
  asking: string[] = [],
): boolean {
  const { graphPath, state, tasks } = moment;
  const waiting = waitingIn(thread.values, state[key]);
  const shape = shapes.at(graphPath);
  if (!waiting || !shape || tasks.length === 0) return false;
  const isBegun = waiting.calls.some(({ resultIndex }) => resultIndex !== undefined);
  const { authors, answerers } = writersOf(thread, moment, key);

  /** `end`: some way leads out of the graph with no model on it. */
  function explore(path: string[], graph: GraphShape, from: string[]): "answer" | "end" | "model" {
    const isOwn = path === graphPath;
    const reached = new Set(from);
    for (const name of reached) {
      const node = nodeOf(graph, name);
      if (!node || node.runsTools || PATCHES_CALLS.test(name)) return "answer";
      const inner = shapes.at([...path, name]);
      if (inner) {
        const outcome = node.callsSubgraph && !isBegun ? "answer" : explore([...path, name], inner, [START]);
        if (outcome === "answer") return outcome;
        if (outcome === "model") continue;
      } else if (name !== START && name !== END) {
        if (isOwn && answerers.includes(name)) return "answer";
        if ((isOwn && [...authors, ...asking].includes(name)) || headsToolLoop(graph, node, isOwn)) continue;
        if (!isBegun) return "answer";
      }
      for (const target of targetsOf(graph, node)) reached.add(target);
    }
    return reached.has(END) ? "end" : "model";
  }

  /** A node that reviews one call at a time is in such a loop too, but with the tools that have begun. */
  function headsToolLoop(graph: GraphShape, node: ShapeNode, isOwn: boolean): boolean {
    const tools = graph.nodes.filter(({ runsTools }) => runsTools);
    if (MODEL_NODE.test(node.name)) return tools.length > 0;
    const leads = (source: string, target: string): boolean =>
      graph.edges.some((edge) => edge.source === source && edge.target === target);
    const others = tools.filter(({ name }) => !(isOwn && answerers.includes(name)));
    return isBegun && others.some(({ name }) => leads(node.name, name) && leads(name, node.name));
  }

  const pending = tasks.map(({ name }) => name);
  // An input is about to be added, and the graph around a subgraph may have the tools.
  if (pending.includes(START)) return false;
  const outcome = explore(graphPath, shape, pending);
  return outcome === "model" || (outcome === "end" && isBegun && graphPath.length === 0);
}

function targetsOf(graph: GraphShape, { name, openRouter }: ShapeNode): string[] {
  if (openRouter) return graph.nodes.map((node) => node.name).filter((target) => target !== START);
  return edgesFrom(graph, name).map(({ target }) => target);
}

/** The nodes that wrote a reply whose calls are waiting, in any conversation of the state. */
export function authorsOfWaiting(thread: Thread, moment: Moment): string[] {
  return Object.entries(moment.state).flatMap(([key, hash]) =>
    waitingIn(thread.values, hash) ? writersOf(thread, moment, key).authors : [],
  );
}

/** The nodes of the step that added the reply, and of the later ones that added its results. */
function writersOf(thread: Thread, moment: Moment, key: string): { authors: string[]; answerers: string[] } {
  const resultsIn = ({ calls }: Waiting): number => calls.filter(({ resultIndex }) => resultIndex !== undefined).length;
  const answerers: string[] = [];
  for (let now = moment; ;) {
    const parent = now.parentId === null ? undefined : thread.checkpoint(now.parentId);
    const [was, is] = [parent, now].map((each) => waitingIn(thread.values, each?.state[key]));
    if (!parent || !was || was.replyId !== is!.replyId) return { authors: now.nodes, answerers };
    if (resultsIn(is!) > resultsIn(was)) answerers.push(...now.nodes);
    now = parent;
  }
}
