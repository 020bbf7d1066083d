/** The code that Node runs for one of the user's files. Both of Node's loaders use it. */
import type { Binding } from "./bindings";
import { compile, readSource, sourceMapComment } from "./compile";
import { errors } from "./errors";
import { isPlainJavaScript } from "./paths";
import { type Facts, HANDLE, OPENER } from "./script/facts";
import type { Format } from "./transpiler";

/** A file that was loaded. It has `mappings` if its lines have moved. */
export interface LoadedFile {
  file: string;
  mappings?: string;
  /** As it runs. */
  code?: string;
}

/** The key on `globalThis` under which the graph's file leaves a getter for each of its top-level names. */
export const LOCALS = "langgraph-debugger.locals";

/** Files that were written for CommonJS, but run as ES modules, keep its variables. */
const COMMONJS_VARIABLES = {
  require: `import { createRequire as __createRequire } from "node:module"; var require = __createRequire(import.meta.url);`,
  __filename: `import { fileURLToPath as __toFile } from "node:url"; var __filename = __toFile(import.meta.url);`,
  __dirname: `import { fileURLToPath as __toPath } from "node:url"; import { dirname as __toFolder } from "node:path"; var __dirname = __toFolder(__toPath(import.meta.url));`,
};

export function moduleCode(
  file: string,
  format: Format,
  role: { isEntry: boolean; keepsCommonJsVariables?: boolean },
): LoadedFile & { code: string } {
  const { code, mappings, names, otherNames, syntaxError, guarded } = compile(file, format);
  if (syntaxError) throw errors.syntax(syntaxError.message, { path: file, ...syntaxError });

  const prologue = Object.entries(role.keepsCommonJsVariables ? COMMONJS_VARIABLES : {})
    .filter(([name]) => code.includes(name) && !new RegExp(`(?:const|let|var|function|as) ${name}\\b`).test(code))
    .map(([, definition]) => `${definition}\n`);
  const getters = `{ locals: ${gettersOf(
    names.map((name) => ({ name })),
    format,
  )}, others: ${gettersOf(otherNames, format)} }`;
  const locals = role.isEntry ? `;globalThis[Symbol.for("${LOCALS}")] = ${getters};` : "";
  // An ES module may fail at a top-level `await`. In CommonJS, "use strict" has to come first.
  const handle = guarded && code.includes(HANDLE) ? handleOf(file, guarded.facts) : "";
  const [first, last] = format === "module" ? [locals, handle] : ["", locals + handle];

  const source = readSource(file);
  if (prologue.length === 0 && runsAsWritten(file, source, format)) {
    const written = guarded?.asWritten ?? { code: source, mappings: undefined };
    return { file, mappings: written.mappings, code: `${first}${withoutShebang(written.code)}\n${last}` };
  }
  if (first) prologue.push(`${first}\n`);
  const shifted = ";".repeat(prologue.length) + mappings;
  const lines = [prologue.join("") + withoutShebang(code), last, sourceMapComment(file, shifted)];
  return { file, mappings: shifted, code: lines.join("\n") };
}

/** In CommonJS an import is compiled into a member of its module, and has no variable. */
function gettersOf(bindings: Binding[], format: Format): string {
  const valueOf = ({ name, imported }: Binding): string => {
    if (!imported || format === "module") return name;
    const module = `require(${JSON.stringify(imported.specifier)})`;
    if (imported.member === "default") return `(${module}?.__esModule ? ${module}.default : ${module})`;
    return imported.member === undefined ? module : `${module}[${JSON.stringify(imported.member)}]`;
  };
  return `{ ${bindings.map((binding) => `${JSON.stringify(binding.name)}: () => ${valueOf(binding)}`).join(", ")} }`;
}

/** A declaration, which is there from the file's first line on though it stands in the last. */
function handleOf(file: string, facts: Facts): string {
  const given = [file, JSON.stringify(facts)].map((text) => JSON.stringify(text)).join(", ");
  return `;function ${HANDLE}() { return ${HANDLE}.run ??= globalThis[Symbol.for("${OPENER}")](${given}); }`;
}

const MAY_ACT = /\bawait\b|\.(?:invoke|stream\w*|batch|then|listen|exit)\(|\breadline\b|\bstdin\b/;
const LONGEST_SCRIPT = 200_000;

/** Whether an imported JavaScript file may do more than define things. Any other is not even parsed, as bundles are not. */
export function needsGuards(file: string, source: string, format: Format): boolean {
  if (source.length > LONGEST_SCRIPT || !MAY_ACT.test(source)) return false;
  const { facts, asWritten } = compile(file, format).guarded ?? {};
  return Boolean(asWritten && facts?.steps.some((step) => step.effects.length > 0 || step.acts));
}

const withoutShebang = (code: string): string => code.replace(/^#!/, "//");

/** Whether Node can run the file as it is written. Most JavaScript can, and then needs no source map. */
export function runsAsWritten(file: string, source: string, format: Format): boolean {
  return isPlainJavaScript(file) && (format === "module" || !/^\s*(?:import\s*[\w{*"']|export\b)/m.test(source));
}
