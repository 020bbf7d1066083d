/**
 * Spots the top-level statements that make a graph. It runs on every keystroke and on half-written code, so it reads
 * statements by their indentation and parses nothing. The runner has the last word on what is a graph.
 */

export interface Spotted {
  name: string;
  offset: number;
}

interface Statement {
  code: string;
  offset: number;
}

interface Declaration extends Spotted {
  /** All that follows the name. */
  body: string;
  isFunction: boolean;
}

const NAME = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const pattern = (source: string, flags = ""): RegExp =>
  new RegExp(
    source.replaceAll("NAME", () => NAME),
    `u${flags}`,
  );

const USES_LANGGRAPH = /\b(?:from|import|require)\b[\s("']*(?:@langchain\/langgraph|langgraph|langchain|deepagents)/;
const BUILDER = /\b(?:(?:State|Message)?Graph|create_?(?:supervisor|swarm))\s*[(<[]/i;
const AGENT = /\b(?:create_?(?:react_?|deep_?)?agent|entrypoint)\s*[(<]/i;
const COMPILE = /(?<!\b(?:re|regex|torch|ajv|Handlebars|ejs|pug))\.\s*compile\s*[(<]/;

const SCRIPT_NOISE =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|(?<=[=(,:!&|?] ?)\/(?:\\.|[^/\\\n])+\//g;
const PYTHON_NOISE = /#.*|("""|''')(?:\\[^]|[^\\])*?(?:\1|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'/g;

/** Comments and strings become spaces. A statement starts at a word in the first column. */
function statementsOf(text: string, noise: RegExp): Statement[] {
  const code = text.replace(noise, (match) => " ".repeat(match.length));
  const starts = [...code.matchAll(/(?<=^\uFEFF?)[\p{ID_Start}_$@]/gmu)].map(({ index }) => index);
  return starts.map((offset, index) => ({ code: code.slice(offset, starts[index + 1]), offset }));
}

/** The declarations that are graphs, without the builders that the file compiles itself. */
function graphsAmong(declarations: Declaration[]): Declaration[] {
  const graphs = new Map<string, Declaration>();
  const builders = new Set<string>();
  for (const declaration of declarations) {
    const { name, body, isFunction } = declaration;
    const value = isFunction ? returnedBy(body) : body;
    const head = HEAD.exec(value)?.groups;
    const source = graphs.get(head?.name ?? "");
    const isCompiled = COMPILE.test(value) || AGENT.test(value);
    const isBuilder = !isCompiled && BUILDER.test(value);
    const isDerived = source && (!head?.member || /^with_?config$/i.test(head.member));
    if (RUNS.test(value) || !(isCompiled || isBuilder || isDerived)) continue;
    if (head?.name && builders.has(head.name) && isCompiled) graphs.delete(head.name);
    if (isBuilder || (!isCompiled && builders.has(head?.name ?? ""))) builders.add(name);
    graphs.set(name, declaration);
  }
  return [...graphs.values()];
}

const HEAD = pattern(String.raw`^\s*(?:await\s+)?(?<name>NAME)\s*(?:\([^()]*\)\s*)?(?:\.\s*(?<member>NAME))?`);
/** The value is what a graph answered, not the graph. */
const RUNS = /^[^{]*\.\s*a?(?:invoke|stream|batch|get_?[gG]raph)\w*\s*\(/;

/** What a function's last `return` or `yield` gives, looking through one local variable. */
function returnedBy(body: string): string {
  const returned = [...body.matchAll(/^(?: {1,8}|\t{1,2}|.*\{ *)(?:return|yield)\b/gm)]
    .map((match) => body.slice(match.index + match[0].length))
    .findLast((rest) => !/^\s*[{[]/.test(rest));
  if (returned === undefined) return /^[^{]*?=>([^]*)/.exec(body)?.[1]?.replace(/^\s*\{[^]*/, "") ?? "";
  const local = pattern(String.raw`^ *(NAME) *(?:[;}]|$)`, "m").exec(returned.split("\n")[0] ?? "")?.[1];
  const assigned =
    local && pattern(String.raw`\b${local.replaceAll("$", "\\$")}\b[^=\n(]*=(.*(?:\n\s*\..*)*)`).exec(body);
  return (assigned && assigned[1]) || returned;
}

const VARIABLE = pattern(String.raw`^(?:export\s+)?(?:const|let|var)\s+(NAME)(?:[^=]|=>)*=(?!>)`);
const FUNCTION = pattern(String.raw`^(?:export\s+)?(?:async\s+)?function\s+(NAME)`);
const DEFAULT_EXPORT = /^(?:export\s+default\b|export\s*=|module\.exports\s*=(?!\s*\{))/;
const COMMONJS_EXPORT = pattern(String.raw`^(?:module\.)?exports\.(NAME)\s*=`);
const EXPORT_LIST = /^(?:export|module\.exports\s*=)\s*\{([^}]*)\}(?!\s*from)/;
const FUNCTION_VALUE = pattern(String.raw`^\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)(?::[^=]*)?|NAME)\s*=>)`);

export function scanScript(text: string): Spotted[] {
  if (!USES_LANGGRAPH.test(text) && !/\bworkflow\.compile\(|\bbuilder\.compile\(/.test(text)) return [];
  const declarations: Declaration[] = [];
  /** Export names by local name. */
  const exported = new Map<string, string>();
  for (const { code, offset } of statementsOf(text, SCRIPT_NOISE)) {
    for (const entry of EXPORT_LIST.exec(code)?.[1]?.split(",") ?? []) {
      const [first = "", second = first] = entry.trim().split(/\s+as\s+|\s*:\s*/);
      if (entry.includes(":")) exported.set(second, first);
      else exported.set(first, second);
    }
    const match = VARIABLE.exec(code) ?? FUNCTION.exec(code) ?? COMMONJS_EXPORT.exec(code) ?? DEFAULT_EXPORT.exec(code);
    if (!match) continue;
    const [name, body] = [match[1] ?? "default", code.slice(match[0].length)];
    const isExported = /^(?:export|module)/.test(code);
    const alias = isExported && pattern(String.raw`^\s*(NAME)[\s;]*$`).exec(body)?.[1];
    if (alias && declarations.some((each) => each.name === alias)) {
      if (!exported.has(alias)) exported.set(alias, name);
      continue;
    }
    if (isExported) exported.set(name, name);
    declarations.push({ name, offset, body, isFunction: FUNCTION.test(code) || FUNCTION_VALUE.test(body) });
  }
  return graphsAmong(declarations)
    .filter(({ name, isFunction }) => exported.has(name) || !isFunction)
    .map(({ name, offset }) => ({ name: exported.get(name) ?? name, offset }));
}

const ASSIGNMENT = pattern(String.raw`^(NAME)[ \t]*(?::[^=\n]*)?=(?!=)`);
const DEFINITION = pattern(String.raw`^(?:async\s+)?def\s+(NAME)`);

export function scanPython(text: string): Spotted[] {
  if (!USES_LANGGRAPH.test(text) && !/\bworkflow\.compile\(|\bbuilder\.compile\(/.test(text)) return [];
  const declarations = statementsOf(text, PYTHON_NOISE).flatMap(({ code, offset }, index, all): Declaration[] => {
    const match = ASSIGNMENT.exec(code) ?? DEFINITION.exec(code);
    if (!match?.[1]) return [];
    const decorator = all[index - 1]?.code ?? "";
    if (/^@(?:\w+\.)*entrypoint\b/.test(decorator)) {
      return [{ name: match[1], offset, body: "entrypoint(", isFunction: false }];
    }
    return [{ name: match[1], offset, body: code.slice(match[0].length), isFunction: DEFINITION.test(code) }];
  });
  const graphs = graphsAmong(declarations);
  // Python has no exports. A factory that the file calls itself is only a step towards the graph.
  const isCalled = (factory: Declaration): boolean =>
    graphs.some((other) => !other.isFunction && HEAD.exec(other.body)?.groups?.name === factory.name);
  return graphs.filter((graph) => !graph.isFunction || !isCalled(graph)).map(({ name, offset }) => ({ name, offset }));
}
