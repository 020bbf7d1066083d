/** Graphs and moves on which a debugged run once differed, cut down. They join a batch that has a checkpointer. */
import type { Move } from "./drive";
import type { Exit, GraphDescription, NodeDescription } from "./random-graphs";

const to = (...targets: string[]): Exit => ({ kind: "edges", targets });
const END = to("__end__");

function node(name: string, exit: Exit, rest: Partial<NodeDescription> = {}): NodeDescription {
  return { name, exit, does: "logs", retry: false, defer: false, ...rest };
}

function graphOf(nodes: NodeDescription[], rest: Partial<GraphDescription> = {}): GraphDescription {
  return { entry: to(nodes[0]!.name), nodes, joins: [], ...rest };
}

const calledOnce = (...nodes: NodeDescription[]) => ({ ...graphOf(nodes), calls: 1 as const });

/** A pair is a move with its choice. */
function script(...moves: (Move["kind"] | [Move["kind"], number])[]): Move[] {
  return moves.map((move) => (Array.isArray(move) ? { kind: move[0], choice: move[1] } : { kind: move, choice: 1 }));
}

export const KNOWN_CASES: { graph: GraphDescription; script: Move[] }[] = [
  // A node has an edge and a join at once. LangGraph.js passes the join over, unless it resumes.
  {
    graph: graphOf([node("a1", to("a2")), node("a2", to("a3")), node("a3", to("a4")), node("a4", END)], {
      joins: [{ sources: ["a1", "a2"], target: "a3" }],
    }),
    script: script("next", "next", "next", "edit"),
  },
  // The subgraph that is being stepped fails in a reducer, and its node is retried.
  {
    graph: graphOf([
      node("b1", END, {
        retry: true,
        subgraph: {
          ...graphOf([node("a", END, { does: "contends" })], { entry: { kind: "send", targets: ["a"] } }),
          calls: 1,
        },
      }),
    ]),
    script: script("stepIn", "stepIn", "stepIn"),
  },
  // One task has asked while its sibling is held. To answer now would run the sibling's function again.
  {
    graph: graphOf([node("c1", END, { does: "asks" }), node("c2", END, { subgraph: calledOnce(node("a", END)) })], {
      entry: to("c1", "c2"),
    }),
    script: script("stepIn", "continue"),
  },
  // After a retry, a call ends at another question before it gets to the one that was answered.
  {
    graph: graphOf([
      node("d1", END, {
        retry: true,
        subgraph: { ...graphOf([node("a", to("b"), { does: "flaky" }), node("b", END, { does: "asks" })]), calls: 2 },
      }),
    ]),
    script: script("continue"),
  },
  // In a subgraph, a task asks beside one that has run a subgraph of its own to the end.
  {
    graph: graphOf([
      node("f1", END, {
        subgraph: {
          ...calledOnce(node("a", END, { does: "asks" }), node("b", END, { subgraph: calledOnce(node("a", END)) })),
          entry: to("a", "b"),
        },
      }),
    ]),
    script: script("continue"),
  },
  // An edit inside a later attempt. The calls of all attempts are numbered in one row.
  {
    graph: graphOf([
      node("e1", END, { retry: true, subgraph: { ...graphOf([node("a", END, { does: "flaky" })]), calls: 2 } }),
    ]),
    script: script("stepIn", "stepIn", "stepIn", "edit"),
  },
  // A retried node calls a subgraph that remembers, at each turn of a cycle.
  {
    graph: graphOf([
      node(
        "r1",
        { kind: "router", targets: ["__end__"], back: "r1", endless: false },
        {
          does: "flaky",
          retry: true,
          subgraph: { ...calledOnce(node("a", END)), checkpointer: true },
        },
      ),
    ]),
    script: script("next", "stepIn", "next", "next"),
  },
];
