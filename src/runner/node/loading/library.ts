/** The user's own copy of LangGraph, in the module system that their code loaded it with. */
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as LangGraph from "@langchain/langgraph";
import { NEWEST_JAVASCRIPT_LANGGRAPH, OLDEST_JAVASCRIPT_LANGGRAPH } from "../../../protocol/versions";
import { missingParts } from "../instrument/internals/required-parts";
import { errors } from "./errors";
import { runningLocation } from "./locations";
import { manifestOf, resolveAsRequired } from "./sources";
import type { Format } from "./transpiler";

const LANGGRAPH = "@langchain/langgraph";

export interface Library {
  langgraph: typeof LangGraph;
  version: string;
  /** Imports a LangChain package as this copy of LangGraph does. */
  importPackage<T>(specifier: string): Promise<T>;
}

/** `localeCompare` would cost each launch the start of ICU. */
function isBefore(version: string, other: string): boolean {
  const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(10, "0"));
  return padded(version) < padded(other);
}

/** `importer` is a file of the project that has this copy. Its main module sets an `AsyncLocalStorage`, which an application may not have. */
export async function openLibrary(
  fileInPackage: string,
  format: Format,
  importer: string,
  mayUseMain = true,
): Promise<Library> {
  const { folder = "", version = "" } = manifestOf(fileInPackage) ?? {};
  if (isBefore(version, OLDEST_JAVASCRIPT_LANGGRAPH)) throw errors.oldLangGraph(version, folder, importer);
  const require = createRequire(join(folder, "package.json"));
  const importPackage = async <T>(specifier: string): Promise<T> =>
    format === "commonjs"
      ? (require(specifier) as T)
      : // Node resolves an import only from the importing file. Each LangChain `.cjs` has its ES module beside it.
        ((await import(pathToFileURL(require.resolve(specifier).replace(/\.cjs$/, ".js")).href)) as T);
  const langgraph = await importPackage<typeof LangGraph>(mayUseMain ? LANGGRAPH : `${LANGGRAPH}/web`);
  const missing = await missingParts(
    (path) => importPackage(join(folder, "dist", `${path}.${format === "commonjs" ? "cjs" : "js"}`)),
    !isBefore(version, NEWEST_JAVASCRIPT_LANGGRAPH),
  );
  if (missing.length > 0) throw errors.changedLangGraph(version, folder, missing, importer);
  return { langgraph, version, importPackage };
}

/** The copy that the file will get if it imports LangGraph itself. */
export async function libraryNear(file: string, format: Format): Promise<Library | undefined> {
  const main = resolveAsRequired(LANGGRAPH, file);
  return main ? openLibrary(main, format, file) : undefined;
}

/** The copy that built the graph, which may belong to another package of the repository. */
export async function libraryOf(graph: object, file: string, near?: Library): Promise<Library | undefined> {
  if (near && graph instanceof near.langgraph.CompiledStateGraph) return near;
  for (let type = graph.constructor; type; type = Object.getPrototypeOf(type)) {
    const path = runningLocation(type)?.path;
    if (path && manifestOf(path)?.name === LANGGRAPH)
      return openLibrary(path, path.endsWith(".cjs") ? "commonjs" : "module", file);
  }
  return undefined;
}
