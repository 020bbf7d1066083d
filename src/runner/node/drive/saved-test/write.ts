/** Writes a recorded step as a Vitest or Jest file that needs only the user's own packages. */
import { basename, dirname, extname, join } from "node:path";
import type { RunnerParams, RunnerResult, TestCase } from "../../../../protocol/runner/methods";
import type { Fields } from "../../../../protocol/values";
import { declaredSubgraph, ownerOf } from "../../instrument/internals/lone-node";
import { shapeOf } from "../../instrument/internals/shape";
import { runtimeFor } from "../../loading/factory-call";
import { isInMemory } from "../../instrument/internals/store-operations";
import type { LoadedGraph } from "../../loading/load";
import { isPlainJavaScript } from "../../loading/paths";
import type { Graph } from "../../loading/pick";
import { driveErrors } from "../errors";
import { around, isIdentifier, laidOut, list, member, quoted, record, type Code } from "./code";
import {
  comparableHelper,
  ENVIRONMENT_HELPER,
  repliesHelper,
  REQUIRE_HELPER,
  runHelper,
  withTypesFor,
} from "./helpers";
import { type Binding, Imports } from "./imports";
import { Literals } from "./literals";
import { testRunnerOf } from "./test-runner";

type Step = RunnerParams<"writeTest">;

export function writeTest(loaded: LoadedGraph, graphFile: string, step: Step): RunnerResult<"writeTest"> {
  const { cases, env } = step;
  const { exportName, origin } = loaded;
  const { leftOut = [], madeCalls = [] } = loaded.script;
  const call = leftOut.find(({ reason }) => reason === "call" || reason === "terminal")?.source ?? madeCalls[0];
  if (call) throw driveErrors.callsAtImport(call);
  if (!Object.hasOwn(origin.exports, exportName)) throw driveErrors.notExported(graphFile, exportName);
  const { path } = cases[0]!;
  const owner = ownerOf(loaded.graph, path);
  if (!owner) throw driveErrors.subgraphNotSeen(path);

  const file = step.file ?? suggestedFile(graphFile, cases);
  const imports = new Imports(graphFile, file, origin.exports);
  const literals = new Literals(step.blobs, imports, new RegExp(`^${step.varying.id}$`));
  const constants = constantsOf(loaded, owner, step, imports, literals);
  const tests = cases.map((each) => testOf(owner, each, literals));
  const helpers = [
    runHelper(
      imports,
      cases.some(({ answers }) => answers.length > 0),
    ),
    comparableHelper(literals.expectedTags),
    ...(cases.some(({ replies }) => replies.length > 0) ? [repliesHelper(imports, step.varying)] : []),
    ENVIRONMENT_HELPER,
    ...(imports.isRequired && imports.runner === "vitest" ? [REQUIRE_HELPER] : []),
  ].map((helper) => withTypesFor(imports, helper));
  const head = [
    "// A recorded step, saved from the debugger. No model is called. Tools really run.",
    ...(imports.runner === "jest" && !isPlainJavaScript(file) ? ["// @ts-nocheck"] : []),
    ...imports.packageLines(),
    ...environmentOf(env, imports),
  ];
  const statements = [imports.graphBinding(), ...constants];
  const setUp = imports.runner === "jest" ? jestSetUp(statements) : vitestSetUp(statements);
  return { file, text: `${[head.join("\n"), setUp.join("\n"), ...tests, ...helpers].join("\n\n")}\n` };
}

function suggestedFile(graphFile: string, cases: TestCase[]): string {
  const nodes = [...new Set(cases.map(({ path }) => path.at(-1)!))].join("-");
  const slug = nodes.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 60);
  const isUncompiled = testRunnerOf(graphFile) === "jest" && isPlainJavaScript(graphFile);
  const extension = isUncompiled ? extname(graphFile) : ".ts";
  return join(dirname(graphFile), `${basename(graphFile, extname(graphFile))}.${slug}.test${extension}`);
}

type Statement = Binding | { does: Code };

function vitestSetUp(statements: Statement[]): string[] {
  return [
    "// The project's modules are loaded anew in that environment, and not kept for other tests.",
    "vi.resetModules();",
    "afterAll(() => void vi.resetModules());",
    ...statements.map((each) =>
      laidOut("does" in each ? each.does : around(`const ${each.pattern ?? each.names[0]} = `, each.value, ";")),
    ),
  ];
}

/** Jest gives each file modules of its own, and usually no top-level `await`. */
function jestSetUp(statements: Statement[]): string[] {
  const assigned = ({ names, pattern, value }: Binding): Code =>
    pattern?.startsWith("{") ? around(`(${pattern} = `, value, ");") : around(`${names[0]} = `, value, ";");
  return [
    `let ${statements.flatMap((each) => ("does" in each ? [] : each.names)).join(", ")};`,
    "beforeAll(async () => {",
    ...statements.map((each) => laidOut("does" in each ? each.does : assigned(each), "  ")),
    "}, 60_000);",
  ];
}

function environmentOf({ plain, placeholders }: Step["env"], imports: Imports): string[] {
  const entries = (variables: Record<string, string>): Code[] =>
    Object.entries(variables).map(([name, value]) => `${isIdentifier(name) ? name : quoted(name)}: ${quoted(value)}`);
  const items = [...entries(placeholders), "...process.env", ...entries(plain)];
  return [
    "",
    "// Placeholders for credentials that are not set, and the settings that the step ran with.",
    laidOut({ open: withTypesFor(imports, "let env«: Record<string, string | undefined>» = {"), items, close: "};" }),
  ];
}

function constantsOf(loaded: LoadedGraph, owner: Graph, step: Step, imports: Imports, literals: Literals): Statement[] {
  const { threadId, configurable, context } = step.settings;
  const declare = (name: string, value: Code): Binding => ({ names: [name], value });

  const { steps } = loaded.origin;
  const exported = imports.useExport(loaded.exportName, steps.length > 0 ? "exported" : "graph");
  const factoryConfig = literals.json({
    configurable: { ...configurable, thread_id: threadId },
    ...(context && { context }),
  });
  const graph = steps.reduce((value, next) => {
    const factory = imports.runner === "jest" ? value : `(${value} as any)`;
    if (next === "callWithConfig") return `${factory}(factoryConfig)`;
    if (next === "callWithRuntime") return `${factory}(factoryConfig, factoryRuntime)`;
    if (next === "call") return `${value}()`;
    return next === "await" ? `(await ${value})` : value + (next === "compile" ? ".compile()" : next);
  }, exported);

  const given = literals.json({ ...configurable, thread_id: threadId }) as Exclude<Code, string>;
  const withGraphs = { ...given, items: ["...graph.config?.configurable", ...given.items] };
  // A store of any other kind may be a server, and is no place for a test to write.
  const keepsStore = isInMemory(loaded.graph.store);
  return [
    ...(steps.some((next) => next.startsWith("callWith")) ? [declare("factoryConfig", factoryConfig)] : []),
    ...(steps.includes("callWithRuntime") ? [declare("factoryRuntime", literals.json(runtimeFor(context)))] : []),
    ...(steps.length > 0 ? [declare("graph", `await inEnvironment(async () => ${graph})`)] : []),
    { names: ["nodes"], pattern: "{ nodes }", value: wayTo(loaded, step.cases[0]!.path, imports) },
    declare("stateKeys", list(shapeOf(owner).stateKeys.map(quoted))),
    declare(
      "config",
      record([
        ["configurable", withGraphs],
        ...(context ? [["context", literals.json(context)] as [string, Code]] : []),
      ]),
    ),
    declare("store", keepsStore ? "graph.store" : `new ${imports.use("@langchain/langgraph", "InMemoryStore")}()`),
    ...step.storeItems.map(({ namespace, key, value }) => ({
      does: {
        open: "await store.put(",
        items: [namespace, key, value].map((part) => literals.json(part)),
        close: ");",
      },
    })),
  ];
}

/** An expression for the graph that has the node. One that a node's function calls has to be exported. */
function wayTo(loaded: LoadedGraph, path: string[], imports: Imports): string {
  if (path.length === 1) return "graph";
  const [outerPath, owner] = [path.slice(0, -1), ownerOf(loaded.graph, path)!];
  const outer = ownerOf(loaded.graph, outerPath);
  if (outer && declaredSubgraph(outer, outerPath.at(-1)!) === owner) {
    const newMap = withTypesFor(imports, "new Map«<string, any>»");
    return `${newMap}(${wayTo(loaded, outerPath, imports)}.getSubgraphs()).get(${quoted(outerPath.at(-1)!)})`;
  }
  for (const [name, value] of Object.entries(loaded.origin.exports)) {
    // An agent holds its graph, and `withConfig` copies a graph but not its nodes.
    const way = ["", ".graph"].find((member) => (member ? Object(value).graph : value)?.nodes === owner.nodes);
    if (way !== undefined) return imports.useExport(name, "subgraph") + way;
  }
  throw driveErrors.subgraphOutOfReach(path);
}

function testOf(owner: Graph, recorded: TestCase, literals: Literals): string {
  const { title, path, input, replies, answers, targets } = recorded;
  const name = path.at(-1)!;
  // LangChain's own nodes, such as a tool node, read the state even when they are sent an input.
  const needsState = input === undefined || !shapeOf(owner).nodes.some((node) => node.name === name && node.source);
  const state = needsState && literals.members(stateOf(owner, recorded, literals), "given");
  const sent = input !== undefined && literals.of(literals.read(input), "given");
  const replyCode = replies.map(({ prompt, message }) =>
    record([
      ["prompt", list(prompt.map(quoted))],
      ["reply", literals.of(literals.read(message), "reply")],
    ]),
  );
  const extras = [
    ...(sent ? ["input"] : []),
    ...(answers.length > 0 ? [around("answers: ", literals.json(answers))] : []),
  ];
  const call = `await run(nodes${member(name)}, ${state ? "state" : "{}"}`;
  const run = extras.length > 0 ? { open: `${call}, {`, items: extras, close: "})" } : `${call})`;
  // Where an edge or a router leaves the node too, the record cannot tell which targets were its own choice.
  const { edges, branches, waitingEdges } = owner.builder;
  const sources = [...edges, ...waitingEdges].flatMap(([source]) => source);
  const choosesAlone = targets.length > 0 && !sources.includes(name) && !branches[name];
  const statements = [
    ...(state ? [around("const state = ", state, ";")] : []),
    ...(sent ? [around("const input = ", sent, ";")] : []),
    ...(replies.length > 0 ? [around("replyWith(", list(replyCode), ");")] : []),
    "",
    around(`const { update${choosesAlone ? ", goto" : ""} } = `, run, ";"),
    "",
    around("expect(update).toEqual(", literals.members(updateOf(recorded, literals), "expected"), ");"),
    ...(choosesAlone ? [around("expect(goto).toEqual(", list(targets.toSorted().map(quoted)), ");")] : []),
  ];
  const body = statements.map((statement) => statement && laidOut(statement, "  "));
  return [`test(${quoted(title)}, async () => {`, ...body, "});"].join("\n");
}

/** The keys of the node's input schema. */
function stateOf(owner: Graph, { path, state }: TestCase, literals: Literals): Fields {
  const keys = Object.values(owner.nodes[path.at(-1)!]!.channels);
  return Object.fromEntries(
    keys.flatMap((key) => (Object.hasOwn(state, key) ? [[key, literals.read(state[key]!)]] : [])),
  );
}

function updateOf({ update }: TestCase, literals: Literals): Fields {
  const keys = [...new Set(update.map(([key]) => key))];
  const entries = keys.map((key) => {
    const writes = update.filter(([written]) => written === key).map(([, hash]) => literals.read(hash));
    return [key, writes.length === 1 ? writes[0] : writes.flatMap((write) => literals.items(write))];
  });
  return Object.fromEntries(entries);
}
