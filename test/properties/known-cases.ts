/** Graphs and moves on which a debugged run once differed, cut down. They join the first batches of every seed. */
import type { Move } from "./drive";
import type { Exit, GraphDescription, NodeDescription } from "./random-graphs";

const to = (...targets: string[]): Exit => ({ kind: "edges", targets });

function node(name: string, exit: Exit, rest: Partial<NodeDescription> = {}): NodeDescription {
  return { name, exit, does: "logs", retry: false, defer: false, ...rest };
}

function graphOf(nodes: NodeDescription[], rest: Partial<GraphDescription> = {}): GraphDescription {
  return { entry: to(nodes[0]!.name), nodes, joins: [], ...rest };
}

/** A pair is a move with its choice. */
function script(...moves: (Move["kind"] | [Move["kind"], number])[]): Move[] {
  return moves.map((move) => (Array.isArray(move) ? { kind: move[0], choice: move[1] } : { kind: move, choice: 1 }));
}

export const KNOWN_CASES: { graph: GraphDescription; script: Move[] }[] = [
  // A node has an edge and a join at once. LangGraph.js passes the join over, unless it resumes.
  {
    graph: graphOf([node("a1", to("a2")), node("a2", to("a3")), node("a3", to("a4")), node("a4", to("__end__"))], {
      joins: [{ sources: ["a1", "a2"], target: "a3" }],
    }),
    script: script("next", "next", "next", "edit"),
  },
  // The subgraph that is being stepped fails in a reducer, and its node is retried.
  {
    graph: graphOf([
      node("b1", to("__end__"), {
        retry: true,
        subgraph: {
          ...graphOf([node("a", to("__end__"), { does: "contends" })], { entry: { kind: "send", targets: ["a"] } }),
          calls: 1,
        },
      }),
    ]),
    script: script("stepIn", "stepIn", "stepIn"),
  },
];
