/** Draws descriptions of graphs, which the twins in fixtures/random build. */
import fc from "fast-check";

export interface Exit {
  /** `edges` and the Sends take every target. `router` and `command` take one, by the state. */
  kind: "edges" | "router" | "command" | "send" | "commandSend";
  targets: string[];
  /** An earlier node, taken while the log is short, or always. */
  back?: string;
  endless?: boolean;
}

export interface NodeDescription {
  name: string;
  exit: Exit;
  /** `flaky` throws once for each input. `contends` writes a key that has no reducer. */
  does: "logs" | "throws" | "flaky" | "asks" | "asksTwice" | "contends" | "leaves";
  /** Where `Command.PARENT` goes. */
  leavesTo?: string;
  retry: boolean;
  defer: boolean;
  approval?: "before" | "after";
  subgraph?: GraphDescription & { calls: 0 | 1 | 2; checkpointer?: boolean };
}

export interface GraphDescription {
  entry: Exit;
  nodes: NodeDescription[];
  joins: { sources: string[]; target: string }[];
}

/** Its graphs become the separate parts of one compiled graph, so that one process runs them all. */
export interface Batch {
  graphs: GraphDescription[];
  checkpointer: boolean;
  recursionLimit: number;
  /** Python has a loop for each. */
  isAsync: boolean;
}

interface Surroundings {
  prefix: string;
  depth: number;
  hasCheckpointer: boolean;
  /** No graph around it has parallel tasks. */
  isAlone: boolean;
  isRetried: boolean;
  leavesTo?: string;
}

const END = "__end__";
const MAX_DEPTH = 3;

function describeGraph(draw: fc.GeneratorValue, around: Surroundings): GraphDescription {
  const below = (limit: number): number => draw(fc.nat, limit - 1);
  const chance = (percent: number): boolean => below(100) < percent;
  const oneOf = <Item>(...items: Item[]): Item => items[below(items.length)]!;
  // What a sibling has done when a task leaves or is retried from outside is a race, so only narrow graphs do those.
  const isWide = chance(55);
  const names = [..."abcdef"].slice(0, 1 + below(around.depth ? 3 : 6)).map((letter) => around.prefix + letter);

  function exitAfter(index: number, mayCommand: boolean): Exit {
    const [next = END, ...later] = names.slice(index + 1);
    const kinds: Exit["kind"][] = ["edges", "edges", "router"];
    if (mayCommand) kinds.push("command");
    if (isWide && next !== END) kinds.push("send", mayCommand ? "commandSend" : "edges");
    const kind = oneOf(...kinds);
    const chooses = kind === "router" || kind === "command";
    const targets = [next, ...later.filter(() => (isWide || chooses) && chance(40))];
    if (!chooses || index < 0 || chance(55)) return { kind, targets };
    return { kind, targets, back: names[below(index + 1)], endless: chance(around.depth ? 4 : 12) };
  }

  const nodes = names.map((name, index): NodeDescription => {
    const node: NodeDescription = { name, exit: exitAfter(index, true), does: "logs", retry: false, defer: chance(10) };
    if (chance(4)) node.does = "throws";
    else if (chance(12)) node.does = "flaky";
    else if (around.hasCheckpointer && chance(10)) node.does = oneOf("asks", "asks", "asksTwice");
    else if (chance(8)) node.does = "contends";
    else if (around.leavesTo && !isWide && chance(30))
      Object.assign(node, { does: "leaves", leavesTo: around.leavesTo });
    node.retry = node.does === "flaky" ? !around.isRetried || isWide || chance(40) : chance(20);
    if (around.hasCheckpointer && chance(6)) node.approval = oneOf("before", "after");
    if (around.depth === MAX_DEPTH || !chance(around.depth ? 20 : 30)) return node;

    const calls = oneOf(0, 0, 1, 1, 1, 2) as 0 | 1 | 2;
    if (calls === 0) Object.assign(node, { exit: exitAfter(index, false), does: "logs" });
    const isAlone = around.isAlone && !isWide;
    const mayRemember = around.hasCheckpointer && isAlone && calls < 2;
    const checkpointer = chance(12) ? false : mayRemember && chance(25) ? true : undefined;
    // The node's own edges are taken beside the Command's, which must not make a narrow graph wide.
    const mayLeave = isWide || node.exit.kind === "edges" || node.exit.kind === "command";
    const subgraph = describeGraph(draw, {
      prefix: "",
      depth: around.depth + 1,
      hasCheckpointer: around.hasCheckpointer && checkpointer !== false,
      isAlone,
      isRetried: node.retry,
      leavesTo: mayLeave ? oneOf(...node.exit.targets) : undefined,
    });
    return { ...node, subgraph: { ...subgraph, calls, checkpointer } };
  });

  const joinAt = below(names.length);
  const sources = names.slice(0, joinAt).filter(() => chance(60));
  const joins = isWide && sources.length > 1 ? [{ sources, target: names[joinAt]! }] : [];
  return { entry: exitAfter(-1, false), nodes, joins };
}

/** `serial` takes the batches through each kind in turn. */
export function drawBatch(seed: number, serial: number, size: number): Batch {
  const checkpointer = serial % 2 === 1;
  const around = { depth: 0, hasCheckpointer: checkpointer, isAlone: true, isRetried: false };
  const batches = fc.gen().map((draw) => ({
    graphs: Array.from({ length: size }, (_, index) => describeGraph(draw, { ...around, prefix: `g${index}` })),
    checkpointer,
    recursionLimit: draw(fc.integer, { min: 5, max: 12 }),
    isAsync: (serial + (serial >> 1)) % 2 === 1,
  }));
  return fc.sample(batches, { seed: seed * 100_003 + serial, numRuns: 1, unbiased: true })[0]!;
}
