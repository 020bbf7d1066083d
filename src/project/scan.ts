/**
 * Spots the top-level declarations that make a graph. It runs on every keystroke and on half-written code, so it goes
 * by indentation and brackets and parses nothing. The runner has the last word on what is a graph.
 */

export interface Spotted {
  name: string;
  offset: number;
}

export interface Declaration extends Spotted {
  /** Outlines of a variable's value, or of all that a function may return. */
  values: string[];
  isFunction: boolean;
}

/** A regular expression in which `NAME` stands for an identifier. */
export function pattern(source: string, flags = ""): RegExp {
  return new RegExp(
    source.replaceAll("NAME", () => String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`),
    `u${flags}`,
  );
}

const USES_LANGGRAPH = /\b(?:from|import|require)\b[\s("']*(?:@langchain\/langgraph|langgraph|langchain|deepagents)/;
const COMPILES_IMPORTED_BUILDER = /\b(?:workflow|builder)\.compile\(/;
/** Longer lines are generated. */
const LONG_LINE = /^.{2000}.*/gm;

/** With comments and strings (`noise`) turned into spaces. A statement starts at a word in the first column. */
export function statementsOf(text: string, noise: RegExp): { code: string; offset: number }[] {
  if (!USES_LANGGRAPH.test(text) && !COMPILES_IMPORTED_BUILDER.test(text)) return [];
  const blank = (match: string): string => " ".repeat(match.length);
  const code = text.replace(LONG_LINE, blank).replace(noise, blank);
  const starts = [...code.matchAll(/(?<=^\uFEFF?)[\p{ID_Start}_$@]/gmu)].map(({ index }) => index);
  return starts.map((offset, index) => ({
    code: code.slice(offset, starts[index + 1]).replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " ")),
    offset,
  }));
}

/** The expression at the start of `code` with its brackets emptied, as in `new StateGraph().addNode().compile()`. */
export function outlineOf(code: string): string {
  const text = code.replace(/^(?:[\s(]|await\b)*/, "");
  let outline = "";
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (")]}".includes(character) && --depth < 0) break;
    const endsLine = character === "\n" && /^[\w)\]}]\n[^.>)]/.test(text.slice(index - 1, index + 2));
    if (depth === 0 && (character === ";" || endsLine)) break;
    if (depth === 0 && character !== "\n") outline += character;
    if ("([{".includes(character)) depth++;
  }
  return outline.trim();
}

const IS_NAME = pattern("^NAME$");

/** Outlines of what a function's body returns or yields, looking through one local variable. */
export function returnedBy(body: string): string[] {
  return [...body.matchAll(/\b(?:return|yield)\b/g)].map(({ index, 0: keyword }) => {
    const value = outlineOf(body.slice(index + keyword.length));
    if (!IS_NAME.test(value)) return value;
    const assignments = pattern(String.raw`\b${value.replaceAll("$", "\\$")} ?(?::[^=\n]*)?=(?![=>])`, "g");
    const last = [...body.slice(0, index).matchAll(assignments)].at(-1);
    return last ? outlineOf(body.slice(last.index + last[0].length)) : value;
  });
}

const BUILDER = /^(?:new )?(?:\w+\.)?(?:(?:State|Message)Graph|create_?(?:supervisor|swarm))\b/i;
const AGENT = /^(?:\w+\.)?(?:create_?(?:react_?|deep_?)?agent|entrypoint)(?:<.*>)?\(\)$/i;
const COMPILED = /^(?!(?:re|regex|torch|ajv|Handlebars|ejs|pug)\.).*\.compile(?:<.*>)?\(\)$/;
const DECORATION = /(?:\.with_?config\(\))*(?: (?:as|satisfies) .*)?$/i;
const HEAD = pattern(String.raw`^(NAME)(?:\(\))?`);

/**
 * The declarations that are graphs, each with the one that it was made from. A builder that the file compiles itself
 * is left out.
 */
export function graphsAmong(declarations: Declaration[]): (Declaration & { from?: string })[] {
  const graphs = new Map<string, Declaration & { from?: string; isBuilder: boolean }>();
  for (const declaration of declarations) {
    for (const value of declaration.values.map((outline) => outline.replace(DECORATION, ""))) {
      const [head, from] = HEAD.exec(value) ?? [];
      const origin = graphs.get(from ?? "");
      const isCompiled = COMPILED.test(value) || AGENT.test(value);
      const isBuilder = !isCompiled && BUILDER.test(value) && !value.includes(".compile");
      const isSame = origin && head === value;
      if (!isCompiled && !isBuilder && !isSame) continue;
      if (isCompiled && origin?.isBuilder) graphs.delete(origin.name);
      graphs.set(declaration.name, { ...declaration, from, isBuilder: isSame ? origin.isBuilder : isBuilder });
    }
  }
  return [...graphs.values()];
}
