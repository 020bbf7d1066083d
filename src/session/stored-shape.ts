/** The shape of a thread's graph as the store has it, for looking at the thread with no code loaded. */
import { graphShape, type GraphShape } from "../protocol/graph";
import { grouped } from "../protocol/grouped";
import { END, PREVIOUS, START } from "../protocol/names";
import type { CheckpointRecord } from "../store/records";
import type { Thread } from "../store/thread";

/** The only key of an entrypoint's state, and of a graph whose state is one value. */
const BARE_KEYS = [END, "__root__"];

/** That of its newest turn, with no places in the source. Turns that were imported or stored in format 1 have none. */
export function storedShape(thread: Thread): GraphShape {
  const hash = [...thread.turns.values()].findLast(({ shape }) => shape !== undefined)?.shape;
  const stored = hash === undefined ? undefined : (thread.values.read(hash) as { meta?: unknown } | null);
  // A thread file may come from anywhere.
  return graphShape.safeParse(stored?.meta).data ?? shapeSeenIn([...thread.checkpoints.values()], 0);
}

/** The nodes that ran or were pending, and the ways that the run took. `records` are those at `depth` and below it. */
function shapeSeenIn(records: CheckpointRecord[], depth: number): GraphShape {
  const own = records.filter(({ graphPath }) => graphPath.length === depth);
  const below = grouped(records, ({ graphPath }) => graphPath[depth]);
  const names = new Set(own.flatMap(({ nodes, tasks }) => [...nodes, ...tasks.map(({ name }) => name)]));
  names.delete(START);
  const nodes = [START, ...names, END].map((name) => {
    const inner = below.get(name);
    return { name, subgraph: inner && shapeSeenIn(inner, depth + 1) };
  });
  const keys = new Set(own.flatMap(({ state }) => Object.keys(state)));
  const bareKey = BARE_KEYS.find((key) => keys.has(key));
  const stateKeys = bareKey === undefined ? [...keys] : [bareKey, PREVIOUS].filter((key) => keys.has(key));
  return { nodes, edges: edgesTakenIn(own), stateKeys, bareState: bareKey !== undefined || undefined };
}

/** A step of several nodes does not tell which of them led where. */
function edgesTakenIn(records: CheckpointRecord[]): GraphShape["edges"] {
  const edges = new Map<string, GraphShape["edges"][number]>();
  for (const { source: origin, nodes, tasks } of records) {
    if (origin !== "loop") continue;
    const sources = new Set(nodes.length > 0 ? nodes : [START]);
    const targets = new Set(tasks.length > 0 ? tasks.map(({ name }) => name) : [END]);
    if (sources.size > 1 && targets.size > 1) continue;
    for (const source of sources)
      for (const target of targets) edges.set(JSON.stringify([source, target]), { source, target, conditional: false });
  }
  return [...edges.values()];
}
