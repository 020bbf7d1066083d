/** Writes a recorded step as a Vitest file that needs only the user's own packages. */
import { basename, dirname, extname, join } from "node:path";
import type { RunnerParams, RunnerResult, TestCase } from "../../../../protocol/runner/methods";
import type { Fields } from "../../../../protocol/values";
import { declaredSubgraph } from "../../instrument/internals/lone-node";
import { shapeOf } from "../../instrument/internals/shape";
import type { LoadedGraph } from "../../loading/load";
import type { Graph } from "../../loading/pick";
import { driveErrors } from "../errors";
import { around, isIdentifier, laidOut, list, member, quoted, record, type Code } from "./code";
import { comparableHelper, ENVIRONMENT_HELPER, repliesHelper, REQUIRE_HELPER, runHelper } from "./helpers";
import { Imports } from "./imports";
import { Literals } from "./literals";

type Step = RunnerParams<"writeTest">;

export function writeTest(loaded: LoadedGraph, graphFile: string, step: Step): RunnerResult<"writeTest"> {
  const { cases, env } = step;
  const { exportName, origin } = loaded;
  if (!Object.hasOwn(origin.exports, exportName)) throw driveErrors.notExported(graphFile, exportName);
  const { path } = cases[0]!;
  const owner = path
    .slice(0, -1)
    .reduce<Graph | undefined>((graph, name) => graph && declaredSubgraph(graph, name), loaded.graph);
  if (!owner) throw driveErrors.subgraphOutOfReach(path);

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
    ...(imports.isRequired ? [REQUIRE_HELPER] : []),
  ];
  const head = [
    "// A recorded step, saved from the debugger. No model is called. Tools really run.",
    ...imports.lines(setUpOf(env)),
  ];
  return { file, text: `${[head.join("\n"), constants.join("\n"), ...tests, ...helpers].join("\n\n")}\n` };
}

function suggestedFile(graphFile: string, cases: TestCase[]): string {
  const nodes = [...new Set(cases.map(({ path }) => path.at(-1)!))].join("-");
  const slug = nodes.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 60);
  return join(dirname(graphFile), `${basename(graphFile, extname(graphFile))}.${slug}.test.ts`);
}

function setUpOf({ plain, placeholders }: Step["env"]): string[] {
  const entries = (variables: Record<string, string>): Code[] =>
    Object.entries(variables).map(([name, value]) => `${isIdentifier(name) ? name : quoted(name)}: ${quoted(value)}`);
  const items = [...entries(placeholders), "...process.env", ...entries(plain)];
  return [
    "",
    "// Placeholders for credentials that are not set, and the settings that the step ran with.",
    laidOut({ open: "let env: Record<string, string | undefined> = {", items, close: "};" }),
  ];
}

function constantsOf(loaded: LoadedGraph, owner: Graph, step: Step, imports: Imports, literals: Literals): string[] {
  const { threadId, configurable, context } = step.settings;
  const declare = (name: string, value: Code): string => laidOut(around(`const ${name} = `, value, ";"));

  const { steps } = loaded.origin;
  const exported = imports.useExport(loaded.exportName, steps.length > 0 ? "exported" : "graph");
  const factoryConfig = literals.json({ configurable: configurable ?? {}, ...(context && { context }) });
  const graph = steps.reduce((value, next) => {
    if (next === "callWithConfig") return `(${value} as any)(factoryConfig)`;
    if (next === "call") return `${value}()`;
    return next === "await" ? `(await ${value})` : `${value}.${next === "compile" ? "compile()" : next}`;
  }, exported);
  const nodes = step.cases[0]!.path.slice(0, -1).reduce(
    (outer, name) => `new Map<string, any>(${outer}.getSubgraphs()).get(${quoted(name)})`,
    "graph",
  );

  const given = literals.json({ ...configurable, thread_id: threadId }) as Exclude<Code, string>;
  const withGraphs = { ...given, items: ["...graph.config?.configurable", ...given.items] };
  // A store of any other kind may be a server, and is no place for a test to write.
  const keepsStore = /^(In)?MemoryStore$/.test(loaded.graph.store?.constructor.name ?? "");
  return [
    ...(steps.includes("callWithConfig") ? [declare("factoryConfig", factoryConfig)] : []),
    ...(steps.length > 0 ? [declare("graph", `await inEnvironment(async () => ${graph})`)] : []),
    declare("{ nodes }", nodes),
    declare("stateKeys", list(shapeOf(owner).stateKeys.map(quoted))),
    declare(
      "config",
      record([
        ["configurable", withGraphs],
        ...(context ? [["context", literals.json(context)] as [string, Code]] : []),
      ]),
    ),
    declare("store", keepsStore ? "graph.store" : `new ${imports.use("@langchain/langgraph", "InMemoryStore")}()`),
    ...step.storeItems.map(({ namespace, key, value }) =>
      laidOut({
        open: "await store.put(",
        items: [namespace, key, value].map((part) => literals.json(part)),
        close: ");",
      }),
    ),
  ];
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
