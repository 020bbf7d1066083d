/** Follows a program's names to the graphs that they would hold. The runner has the last word on what is a graph. */
import type { Expression, Spotted, Statement } from "./syntax";

const USES_LANGGRAPH =
  /\b(?:from|import|require)\b[\s("']*(?:npm:)?(?:@langchain\/langgraph|langgraph|langchain|deepagents)/;
const COMPILES_BUILDER = /\bStateGraph\(|(?:\b|_)(?:workflow|builder)\.compile\(/;
const CALLS_GRAPH = /(?:graph|workflow|agent|app)\.a?(?:invoke|stream)\w*\(/i;

/** Any other text is not worth parsing. */
export function mayHaveGraphs(text: string): boolean {
  return USES_LANGGRAPH.test(text) || COMPILES_BUILDER.test(text) || CALLS_GRAPH.test(text);
}

const MAKES_BUILDER = /^(?:(?:State|Message)Graph|create_?(?:supervisor|swarm))$/i;
const MAKES_GRAPH = /^(?:create_?(?:react_?|deep_?)?agent|entrypoint)$/i;
/** But not the makers of LangChain's older agents, which are no graphs. */
const SEEMS_FACTORY =
  /^(?:build|create|make|get|compile)(?!_?(?:tool|openai|sql|pandas|csv|json|structured))\w*(?:graph|workflow|agent|app)$/i;
const BUILDER_METHOD = /^(?:add|set|validate)/;
const RUNS = /^a?(?:invoke|stream|batch)/;
const BUILDER_NAME = /graph|builder|flow/i;
const OTHER_COMPILER = /^(?:re2?|regex|torch|ajv|handlebars|ejs|pug)$/i;
const COMPILE_OPTIONS =
  /^\(\s*(?:\{\s*\})?\s*\)$|checkpoint|saver|memory|store|interrupt|\b(?:name|cache|debug)\s*[=:]/i;

/** `from` is what it was made of: a builder, another graph, or the function that returned it. With `heldIn`, it is an object that has the graph in that attribute. */
type Made = {
  is: "graph" | "builder";
  from: Value[];
  hadArguments?: boolean;
  isRun?: boolean;
  isGuess?: boolean;
  heldIn?: string;
};
type Defined = { is: "function"; code: Expression & { is: "function" }; scope: Scope; outcome?: Outcome };
type Value = Made | Defined | { is: "other" };

interface Outcome {
  result?: Made;
  bound: Bound[];
  called: Defined[];
}

interface Scope {
  names: Map<string, Value>;
  outer?: Scope;
}

type Bound = Spotted & { value: Value };

export interface Candidate extends Spotted {
  /** A factory that the program calls itself, for one of its other candidates. */
  isStep: boolean;
  /** A later cell gives the name another value. */
  isRebound: boolean;
}

const OTHER: Value = { is: "other" };

/**
 * Variables, factories, and the variables of functions that the program calls, such as `main`. They come in the order
 * of the source, with one for each name in each cell. A builder that the program compiles is left out.
 */
export function graphsAmong(statements: Statement[], isOffered: (factory: string) => boolean): Candidate[] {
  const scope: Scope = { names: new Map() };
  const { bound, called } = follow(statements, scope);
  const isFactory = ({ name, value }: Bound): boolean =>
    value.is === "function" && !value.code.needsArguments && isOffered(name) && !!outcomeOf(value).result;
  const globals = bound.filter((each) => isMade(each.value) || isFactory(each));
  const isOfFactory = (value: Made): boolean =>
    !value.hadArguments && globals.some((other) => other.value.is === "function" && value.from.includes(other.value));
  const locals = localsOf(called).filter(
    ({ name, value }) => value.is === "graph" && !isOfFactory(value) && !globals.some((other) => other.name === name),
  );

  const all = [...globals, ...locals]
    .filter(({ value }) => !isMade(value) || !value.isGuess || value.isRun)
    .sort((a, b) => (a.cell ?? 0) - (b.cell ?? 0) || a.line - b.line);
  const used = new Set(all.flatMap(({ value }) => sourcesOf(value)));
  const kept = all.filter(({ value }) => value.is !== "builder" || !used.has(value));
  return kept
    .filter((each) => kept.findLast(({ name, cell }) => name === each.name && cell === each.cell) === each)
    .map(({ name, cell, line, value }, _, listed) => ({
      name: isMade(value) && value.heldIn ? `${name}.${value.heldIn}` : name,
      cell,
      line,
      isStep: value.is === "function" && used.has(value),
      isRebound: [...bound, ...listed].some((other) => other.name === name && (other.cell ?? 0) > (cell ?? 0)),
    }));
}

function isMade(value: Value | undefined): value is Made {
  return value?.is === "graph" || value?.is === "builder";
}

function sourcesOf(value: Value): Value[] {
  const sources = new Set(isMade(value) ? value.from : value.is === "function" ? outcomeOf(value).result?.from : []);
  for (const source of sources) if (isMade(source)) source.from.forEach((each) => sources.add(each));
  return [...sources];
}

/** A factory's variables are only parts of what it returns. */
function localsOf(called: Defined[]): Bound[] {
  const reached = new Set(called);
  const locals: Bound[] = [];
  for (const each of reached) {
    const outcome = outcomeOf(each);
    if (outcome.result) continue;
    // One that takes arguments and runs no graph builds them for its caller.
    locals.push(...outcome.bound.filter(({ value }) => !each.code.needsArguments || (isMade(value) && value.isRun)));
    outcome.called.forEach((inner) => reached.add(inner));
  }
  return locals;
}

/** Each function is followed once, whatever its arguments. */
function outcomeOf(defined: Defined): Outcome {
  if (!defined.outcome) {
    // For a function that calls itself.
    defined.outcome = { bound: [], called: [] };
    defined.outcome = follow(defined.code.body, { names: new Map(), outer: defined.scope });
  }
  return defined.outcome;
}

function lookUp(scope: Scope | undefined, name: string): Value | undefined {
  return scope && (scope.names.get(name) ?? lookUp(scope.outer, name));
}

function follow(statements: Statement[], scope: Scope): Outcome {
  const outcome: Outcome = { bound: [], called: [] };

  function valueOf(expression: Expression): Value {
    switch (expression.is) {
      case "name":
        return lookUp(scope, expression.name) ?? OTHER;
      case "function":
        return { is: "function", code: expression, scope };
      case "either":
        return expression.of.map(valueOf).find(isMade) ?? OTHER;
      case "call":
        return resultOf(expression);
      case "member": {
        const owner = valueOf(expression.of);
        return isMade(owner) && owner.heldIn === expression.name ? { is: "graph", from: [owner] } : OTHER;
      }
      default:
        expression.parts.forEach(valueOf);
        return OTHER;
    }
  }

  function resultOf({ of: callee, given, text }: Expression & { is: "call" }): Value {
    given.forEach(valueOf);
    if (callee.is === "member") return methodResult(valueOf(callee.of), callee, text);
    // A tutorial's own `create_agent` need not make a graph.
    const own = callee.is === "name" ? lookUp(scope, callee.name) : valueOf(callee);
    if (own?.is !== "function") return callee.is === "name" ? importedResult(callee.name) : OTHER;
    if (own.code.isClass) return instanceOf(own);
    outcome.called.push(own);
    const { result } = outcomeOf(own);
    return result
      ? { is: result.is, heldIn: result.heldIn, from: [own, ...result.from], hadArguments: /\w/.test(text) }
      : OTHER;
  }

  for (const statement of statements) {
    const value = valueOf(statement.value);
    if (statement.does === "return" && isMade(value) && !value.isGuess) outcome.result ??= value;
    if (statement.does !== "bind") continue;
    scope.names.set(statement.name, value);
    outcome.bound.push({ ...statement, value });
  }
  return outcome;
}

function instanceOf(defined: Defined): Value {
  const held = outcomeOf(defined).bound.findLast(({ name, value }) => name.startsWith("self.") && value.is === "graph");
  return held ? { is: "graph", from: [held.value], heldIn: held.name.slice("self.".length) } : OTHER;
}

/** Another file's function is known only by its name, so its result counts once the program runs it. */
function importedResult(name: string): Value {
  const known = libraryResult(name);
  return known === OTHER && SEEMS_FACTORY.test(name) ? { is: "graph", from: [], isGuess: true } : known;
}

function libraryResult(name: string): Value {
  return MAKES_BUILDER.test(name)
    ? { is: "builder", from: [] }
    : MAKES_GRAPH.test(name)
      ? { is: "graph", from: [] }
      : OTHER;
}

function methodResult(receiver: Value, { of, name }: Expression & { is: "member" }, options: string): Value {
  if (receiver.is === "builder" && BUILDER_METHOD.test(name)) return receiver;
  if (receiver.is === "graph" && RUNS.test(name)) receiver.isRun = true;
  if (receiver.is === "graph") return /^with_?config$/i.test(name) ? { is: "graph", from: [receiver] } : OTHER;
  if (name !== "compile") return libraryResult(name);
  // A builder from another file is known only by how it is named or compiled.
  const owner = of.is === "name" || of.is === "member" ? of.name : "";
  const seemsBuilder = !OTHER_COMPILER.test(owner) && (BUILDER_NAME.test(owner) || COMPILE_OPTIONS.test(options));
  return receiver.is === "builder" || seemsBuilder ? { is: "graph", from: [receiver] } : OTHER;
}
