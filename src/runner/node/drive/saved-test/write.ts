/** Writes a recorded step as a file for Vitest, Jest or node:test that needs only the user's own packages. */
import { basename, dirname, extname, join } from "node:path";
import type { Code, RunnerParams, RunnerResult, TestCase } from "../../../../protocol/runner/methods";
import { declaredSubgraph, ownerOf } from "../../instrument/internals/lone-node";
import { shapeOf } from "../../instrument/internals/shape";
import { runtimeFor } from "../../loading/factory-call";
import { isInMemory } from "../../instrument/internals/store-operations";
import type { LoadedGraph } from "../../loading/load";
import { isPlainJavaScript } from "../../loading/paths";
import type { Graph } from "../../loading/pick";
import { driveErrors } from "../errors";
import { around, braced, isIdentifier, list, member, quoted, record } from "./code";
import { helpersFor } from "./helpers";
import { Imports } from "./imports";
import { Literals } from "./literals";
import { testRunnerOf } from "./test-runner";

type Step = RunnerParams<"writeTest">;
type Constants = Record<string, Code>;

export function writeTest(loaded: LoadedGraph, graphFile: string, step: Step): RunnerResult<"writeTest"> {
  const { exportName, origin } = loaded;
  const { leftOut = [], madeCalls = [] } = loaded.script;
  const call = leftOut.find(({ reason }) => reason === "call" || reason === "terminal")?.source ?? madeCalls[0];
  if (call) throw driveErrors.callsAtImport(call);
  if (!Object.hasOwn(origin.exports, exportName)) throw driveErrors.notExported(graphFile, exportName);
  const path = [...step.graphPath, step.cases[0]!.node];
  const owner = ownerOf(loaded.graph, path);
  if (!owner) throw driveErrors.subgraphNotSeen(path);

  const file = step.file ?? suggestedFile(graphFile, step.cases);
  const imports = new Imports(graphFile, file, origin.exports);
  const literals = new Literals(imports);
  const constants = constantsOf(loaded, path, step, imports, literals);
  const tests = step.cases.flatMap((each) => ["", ...testOf(owner, step, each, literals)]);
  const helpers = helpersFor(step, imports).flatMap((helper) => ["", helper]);
  const variables = (values: Record<string, string>): Code[] =>
    Object.entries(values).map(([name, value]) => `${isIdentifier(name) ? name : quoted(name)}: ${quoted(value)}`);
  const env = braced([...variables(step.env.placeholders), "...process.env", ...variables(step.env.plain)]);
  const ofGraph = imports.ofGraph();
  // The others give each file modules of its own.
  const anew = [
    "// The project's modules are loaded anew in that environment, and not kept for other tests.",
    "vi.resetModules();",
    "afterAll(() => void vi.resetModules());",
  ];
  const statements = [
    "// A recorded step, saved from the debugger. No model is called. Tools really run.",
    ...(isPlainJavaScript(file) ? [] : ["// @ts-nocheck"]),
    ...imports.ofPackages(),
    "",
    "// Placeholders for credentials that are not set, and the settings that the step ran with.",
    around("let env = ", env, ";"),
    ...(imports.runner === "vitest" ? anew : []),
    "",
    `let ${[...ofGraph.names, ...Object.keys(constants)].join(", ")};`,
    `${imports.runner === "node:test" ? "before" : "beforeAll"}(async () => {`,
    `  ${ofGraph.statement}`,
    ...Object.entries(constants).map(([name, value]) => around(`  ${name} = `, value, ";")),
    ...step.storeItems.map(({ namespace, key, value }) => {
      return { open: "  await store.put(", items: [namespace, key, value].map(literals.json), close: ");" };
    }),
    imports.runner === "node:test" ? "});" : "}, 60_000);",
    ...tests,
    ...helpers,
  ];
  return { file, statements, indent: "  " };
}

function suggestedFile(graphFile: string, cases: TestCase[]): string {
  const nodes = [...new Set(cases.map(({ node }) => node))].join("-");
  const slug = nodes.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 60);
  const isUncompiled = testRunnerOf(graphFile) !== "vitest" && isPlainJavaScript(graphFile);
  const extension = isUncompiled ? extname(graphFile) : ".ts";
  return join(dirname(graphFile), `${basename(graphFile, extname(graphFile))}.${slug}.test${extension}`);
}

function constantsOf(loaded: LoadedGraph, path: string[], step: Step, imports: Imports, { json }: Literals): Constants {
  const { threadId, context } = step.settings;
  const configurable = { ...step.settings.configurable, thread_id: threadId };
  const { steps } = loaded.origin;
  const exported = imports.useExport(loaded.exportName, steps.length > 0 ? "exported" : "graph");
  const graph = steps.reduce((value, next) => {
    if (next === "callWithConfig") return `${value}(factoryConfig)`;
    if (next === "callWithRuntime") return `${value}(factoryConfig, factoryRuntime)`;
    if (next === "call") return `${value}()`;
    return next === "await" ? `(await ${value})` : value + (next === "compile" ? ".compile()" : next);
  }, exported);
  const takesConfig = steps.some((next) => next.startsWith("callWith"));
  const withGraphs = braced(["...graph.config?.configurable", ...(json(configurable) as { items: Code[] }).items]);
  // A store of any other kind may be a server, and is no place for a test to write.
  const keepsStore = isInMemory(loaded.graph.store);
  return {
    ...(takesConfig && { factoryConfig: json({ configurable, ...(context && { context }) }) }),
    ...(steps.includes("callWithRuntime") && { factoryRuntime: json(runtimeFor(context)) }),
    ...(steps.length > 0 && { graph: `await inEnvironment(async () => ${graph})` }),
    nodes: `${wayTo(loaded, path, imports)}.nodes`,
    stateKeys: json(step.stateKeys),
    config: record(Object.entries({ configurable: withGraphs, ...(context && { context: json(context) }) })),
    store: keepsStore ? "graph.store" : `new ${imports.use("@langchain/langgraph", "InMemoryStore")}()`,
  };
}

/** An expression for the graph that has the node. One that a node's function calls has to be exported. */
function wayTo(loaded: LoadedGraph, path: string[], imports: Imports): string {
  if (path.length === 1) return "graph";
  const [outerPath, owner] = [path.slice(0, -1), ownerOf(loaded.graph, path)!];
  const outer = ownerOf(loaded.graph, outerPath);
  if (outer && declaredSubgraph(outer, outerPath.at(-1)!) === owner) {
    return `new Map(${wayTo(loaded, outerPath, imports)}.getSubgraphs()).get(${quoted(outerPath.at(-1)!)})`;
  }
  for (const [name, value] of Object.entries(loaded.origin.exports)) {
    // An agent holds its graph, and `withConfig` copies a graph but not its nodes.
    const way = ["", ".graph"].find((member) => (member ? Object(value).graph : value)?.nodes === owner.nodes);
    if (way !== undefined) return imports.useExport(name, "subgraph") + way;
  }
  throw driveErrors.subgraphOutOfReach(path);
}

function testOf(owner: Graph, { state }: Step, recorded: TestCase, literals: Literals): Code[] {
  const { title, node, input, replies, answers, expected, targets } = recorded;
  // LangChain's own nodes, such as a tool node, read the state even when they are sent an input.
  const needsState = input === undefined || !shapeOf(owner).nodes.some(({ name, source }) => name === node && source);
  const keys = Object.values(owner.nodes[node]!.channels).filter((key) => Object.hasOwn(state, key));
  const given = needsState && literals.members(Object.fromEntries(keys.map((key) => [key, state[key]!])), "given");
  const extras = [
    ...(input === undefined ? [] : ["input"]),
    ...(answers.length > 0 ? [around("answers: ", literals.json(answers))] : []),
  ];
  const call = `await run(nodes${member(node)}, ${given ? "state" : "{}"}`;
  const run = extras.length > 0 ? around(`${call}, `, braced(extras), ")") : `${call})`;
  // Where an edge or a router leaves the node too, the record cannot tell which targets were its own choice.
  const { edges, branches, waitingEdges } = owner.builder;
  const sources = [...edges, ...waitingEdges].flatMap(([source]) => source);
  const choosesAlone = targets.length > 0 && !sources.includes(node) && !branches[node];
  return [
    `test(${quoted(title)}, async () => {`,
    ...(given ? [around("  const state = ", given, ";")] : []),
    ...(input === undefined ? [] : [around("  const input = ", literals.of(input, "given"), ";")]),
    ...(replies.length > 0 ? [around("  replyWith(", literals.of(replies, "reply"), ");")] : []),
    "",
    around(`  const { update${choosesAlone ? ", goto" : ""} } = `, run, ";"),
    "",
    around("  const expected = ", literals.members(expected, "expected"), ";"),
    "  expect(comparable(update, expected)).toEqual(expected);",
    ...(choosesAlone ? [around("  expect(goto).toEqual(", list(targets.map(quoted)), ");")] : []),
    "});",
  ];
}
