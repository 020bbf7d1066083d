/** Spots the graphs in TypeScript and JavaScript, under the names that they are exported by. */
import { type Declaration, graphsAmong, outlineOf, pattern, returnedBy, type Spotted, statementsOf } from "./scan";

/** Comments, strings, templates and regular expressions. */
const NOISE =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|(?<=[=(,:!&|?] ?)\/(?:\\.|[^/\\\n])+\//g;

const VARIABLE = pattern(String.raw`^(?:export )?(?:const|let|var) (NAME)(?:[^=]|=>)*=(?!>)`);
const FUNCTION = pattern(String.raw`^(?:export )?(?=(?:async )?function (NAME))`);
const COMMONJS_EXPORT = pattern(String.raw`^(?:module\.)?exports\.(NAME) ?=`);
const DEFAULT_EXPORT = /^(?:export default\b|export ?=|module\.exports ?=(?!\s?\{))/;
const EXPORT_LIST = /^(?:export|module\.exports ?=)\s?\{([^}]*)\}(?!\s?from)/;
/** The head of a function, up to an arrow function's body. */
const FUNCTION_HEAD = pattern(
  String.raw`^\s?(?:async\s?)?(?:function\b|(?:\((?:[^()]|\([^()]*\))*\)(?::[^=]*)?|NAME)\s?=>)`,
);

export function scanScript(text: string): Spotted[] {
  const declarations = new Map<string, Declaration>();
  /** Export names by local name. */
  const exported = new Map<string, string>();
  for (const { code, offset } of statementsOf(text, NOISE)) {
    for (const entry of EXPORT_LIST.exec(code)?.[1]?.split(",") ?? []) {
      const [first = "", second = first] = entry.trim().split(/\sas\s|\s?:\s?/);
      if (entry.includes(":")) exported.set(second, first);
      else exported.set(first, second);
    }
    const match = VARIABLE.exec(code) ?? FUNCTION.exec(code) ?? COMMONJS_EXPORT.exec(code) ?? DEFAULT_EXPORT.exec(code);
    if (!match) continue;
    const [name, value] = [match[1] ?? "default", code.slice(match[0].length)];
    const outline = outlineOf(value);
    if (/^(?:export|module\.)/.test(code)) {
      // `export default graph` is another name for a graph, and not another graph.
      const local = declarations.has(outline) ? outline : name;
      if (!exported.has(local)) exported.set(local, name);
      if (local !== name) continue;
    }
    const head = FUNCTION_HEAD.exec(value)?.[0];
    const values = head ? [outlineOf(value.slice(head.length)), ...returnedBy(value)] : [outline];
    declarations.set(name, { name, offset, values, isFunction: Boolean(head) });
  }
  return graphsAmong([...declarations.values()])
    .filter(({ name, isFunction }) => exported.has(name) || !isFunction)
    .map(({ name, offset }) => ({ name: exported.get(name) ?? name, offset }));
}
