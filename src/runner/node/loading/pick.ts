/** Chooses the graph among a file's exports and takes it out of whatever it is wrapped in. */
import { AsyncLocalStorage } from "node:async_hooks";
import type { CompiledStateGraph, StateDefinition } from "@langchain/langgraph";
import { copyOf } from "../instrument/internals/old-versions";
import { type AgentWrapper, callOf, isAgentWrapper } from "./agent-wrapper";
import { errors } from "./errors";
import { FactoryCall, type FactorySettings } from "./factory-call";
import type { Entry } from "./import-entry";

/** Any compiled graph. An `entrypoint` has all of this but `builder`. */
export type Graph = CompiledStateGraph<Record<string, unknown>, Record<string, unknown>, string, StateDefinition>;

export interface Picked {
  graph: Graph;
  exportName: string;
  origin: Origin;
  wrapper?: AgentWrapper;
}

type Fields = Record<string, unknown>;

/** How other code gets at the graph. */
export interface Origin {
  exports: Fields;
  /** The export or the variable, as it is. */
  value: unknown;
  /** The export is a function with a parameter. */
  takesSettings: boolean;
  factory?: FactoryCall;
  /** Runs `work` with what the module or the factory has entered into an `AsyncLocalStorage`. */
  inContext<Result>(work: () => Result): Result;
  /** What is done to the export, in order. One with a dot is a member to take. */
  steps: ("call" | "callWithConfig" | "callWithRuntime" | "await" | "compile" | `.${string}`)[];
}

/** By the number of arguments. */
const CALLS = ["call", "callWithConfig", "callWithRuntime"] as const;

const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value !== null ? (value as Fields) : {});
const isCompiled = (value: unknown): value is Graph =>
  fieldsOf(value).lg_is_pregel === true && "channels" in fieldsOf(value);
const isBuilder = (value: unknown): value is { compile(): unknown } =>
  typeof fieldsOf(value).compile === "function" && typeof fieldsOf(value).addNode === "function";

/** What a `RunnableBinding` or `createAgent`'s wrapper holds. */
function innerOf(value: unknown): unknown {
  const fields = fieldsOf(value);
  return typeof fields.invoke === "function" ? (fields.bound ?? fields.graph) : undefined;
}

function isRunnableGraph(value: unknown): boolean {
  return isCompiled(value) || (innerOf(value) !== undefined && isRunnableGraph(innerOf(value)));
}

/** The member under which an object, as of a class `Agent`, keeps its only graph. No getter is called. */
function graphMemberOf(value: unknown): string | undefined {
  if (isRunnableGraph(value) || isBuilder(value)) return undefined;
  const members = Object.entries(Object.getOwnPropertyDescriptors(fieldsOf(value)));
  const graphs = members.filter(([name, member]) => /^[a-z_$][\w$]*$/i.test(name) && isRunnableGraph(member.value));
  return graphs.length === 1 ? graphs[0]![0] : undefined;
}

/** Calling a function to see what it gives would run the user's tools and nodes, so its name or text must say. */
function looksLikeFactory(name: string, value: unknown): boolean {
  if (typeof value !== "function" || /^class\b/.test(String(value)) || /\.(?:invoke|stream)\w*\(/.test(String(value))) {
    return false;
  }
  return (
    /\.compile\(|StateGraph\b|create(?:React|Deep)?Agent\b/.test(String(value)) ||
    /^(?:make|create|build|get)?_?(?:graph|workflow)$|^(?:make|create|build|get)\w*(?:graph|agent|workflow)$/i.test(
      name,
    )
  );
}

/** The names that may be the file's graph, of the likeliest kind that it has. Two names for one graph count once. */
function candidatesOf({ exports, locals, factories = [] }: Entry): string[] {
  const kinds: [Fields, (name: string, value: unknown) => boolean][] = [
    [exports, (_, value) => isRunnableGraph(value)],
    [exports, looksLikeFactory],
    [locals, (_, value) => isRunnableGraph(value)],
    [exports, (_, value) => isBuilder(value)],
    [exports, (name, value) => name === "default" && typeof value === "function"],
    [locals, (_, value) => isBuilder(value)],
    [locals, looksLikeFactory],
    [{ ...locals, ...exports }, (name) => factories.includes(name)],
    [{ ...locals, ...exports }, (_, value) => graphMemberOf(value) !== undefined],
  ];
  for (const [scope, fits] of kinds) {
    const names = Object.keys(scope).filter((name) => fits(name, scope[name]));
    const named = names.sort((a, b) => Number(a === "default") - Number(b === "default"));
    const distinct = named.filter((name) => named.find((other) => scope[other] === scope[name]) === name);
    if (distinct.length > 0) return distinct;
  }
  return [];
}

/** For a message: the candidates, and any other export that may be a graph. */
function offeredBy(entry: Entry): string[] {
  const offered = Object.entries(entry.exports).filter(
    ([name, value]) =>
      isRunnableGraph(value) || isBuilder(value) || value instanceof Promise || looksLikeFactory(name, value),
  );
  return [...new Set([...candidatesOf(entry), ...offered.map(([name]) => name)])];
}

/** Promises are awaited only if no graph is exported as it is: one of them may never settle. */
async function settled(entry: Entry): Promise<Entry> {
  const { exports } = entry;
  if (Object.values(exports).some(isRunnableGraph)) return entry;
  const values = Object.entries(exports).map(async ([name, value]) => [
    name,
    value instanceof Promise ? await value : value,
  ]);
  return { ...entry, exports: Object.fromEntries(await Promise.all(values)) as Fields };
}

export async function pickGraph(
  file: string,
  entry: Entry,
  requested: string | undefined,
  settings: FactorySettings,
): Promise<Picked> {
  const exportName = requested ?? onlyCandidate(file, await settled(entry));
  const scope = [entry.exports, entry.locals].find((each) => Object.hasOwn(each, exportName));
  if (!scope) throw errors.noExport(file, exportName, offeredBy(entry));

  let value = await scope[exportName];
  const isFactory = typeof value === "function" && !/^class\b/.test(String(value));
  const factory = isFactory ? new FactoryCall(value as () => unknown, settings) : undefined;
  const given = factory?.given ?? [];
  if (isFactory) value = await (value as (...given: object[]) => unknown)(...given);
  const member = graphMemberOf(value);
  if (member) value = fieldsOf(value)[member];
  const graph = unwrap(isBuilder(value) ? value.compile() : value);
  const steps: Origin["steps"] = isFactory ? [CALLS[given.length]!] : [];
  if (isFactory || scope[exportName] instanceof Promise) steps.push("await");
  if (member) steps.push(`.${member}`);
  if (isBuilder(value)) steps.push("compile");
  for (let at = value; innerOf(at) !== undefined && !isCompiled(at); at = innerOf(at)) {
    steps.push(fieldsOf(at).bound ? ".bound" : ".graph");
  }
  const takesSettings = isFactory && !/^[^(=]*\(\s*\)/.test(String(await scope[exportName]));
  const origin = {
    exports: entry.exports,
    value: scope[exportName],
    takesSettings,
    factory,
    inContext: AsyncLocalStorage.snapshot(),
    steps,
  };
  if (graph && isAgentWrapper(value)) {
    const { config = {} } = await callOf(value, null);
    return { graph: copyOf(graph, config), exportName, origin, wrapper: value };
  }
  if (graph) return { graph, exportName, origin };
  const others = offeredBy(entry).filter((name) => name !== exportName);
  throw errors.notAGraph(file, exportName, `${isFactory ? "a function that returns " : ""}${kindOf(value)}`, others);
}

function onlyCandidate(file: string, entry: Entry): string {
  const candidates = candidatesOf(entry);
  const [first] = candidates;
  if (first === undefined) throw errors.noGraph(file, Object.keys(entry.exports));
  if (candidates.length === 1) return first;
  // Tutorials compile their subgraphs at the top level too.
  const values = new Map(candidates.map((name) => [name, unwrap(entry.exports[name] ?? entry.locals[name])]));
  const nested = new Set<unknown>(
    [...values.values()].flatMap((graph) => Object.values(graph?.nodes ?? {}).flatMap((node) => node.subgraphs ?? [])),
  );
  const outermost = candidates.filter((name) => !nested.has(values.get(name)));
  if (outermost.length === 1 && outermost[0]) return outermost[0];
  throw errors.severalGraphs(file, candidates);
}

/** Whether `value` is the picked graph in some wrapping, or what that was made from. */
export function standsFor({ graph, origin }: Picked, value: unknown): boolean {
  return (
    value !== undefined && (value === origin.value || value === graph.builder || unwrap(value)?.nodes === graph.nodes)
  );
}

function unwrap(value: unknown): Graph | undefined {
  if (isCompiled(value)) return value;
  const inner = innerOf(value);
  const graph = inner === undefined ? undefined : unwrap(inner);
  const { bound, config, kwargs } = fieldsOf(value);
  return graph && bound ? copyOf(graph, { ...fieldsOf(config), ...fieldsOf(kwargs) }) : graph;
}

function kindOf(value: unknown): string {
  if (value == null) return String(value);
  const kind = typeof value === "object" ? (value.constructor?.name ?? "Object") : typeof value;
  return `${/^[aeiou]/i.test(kind) ? "an" : "a"} ${kind === "Object" ? "object" : kind}`;
}
