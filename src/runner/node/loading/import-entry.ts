/** Imports the graph's file with Node's own loaders, after teaching them TypeScript. */
import Module, { createRequire, register } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readSource } from "./compile";
import { openReads } from "./dependencies";
import type { HookSettings } from "./esm-hooks";
import { asImport } from "./file-hooks";
import { linkPackagesAhead } from "./link-ahead";
import { addLoadedFile, openReports } from "./loaded-files";
import { LOCALS, moduleCode, needsGuards, runsAsWritten } from "./module-code";
import { isLibrary, isSource } from "./paths";
import { resolveSource, sourceAt } from "./sources";
import type { Format } from "./transpiler";

export type Getters = Record<string, () => unknown>;

export interface Entry {
  exports: Record<string, unknown>;
  /** The file's top-level variables and functions, exported or not. */
  locals: Record<string, unknown>;
  /** All that the file's top level can name, its classes and imports too, as it is when it is asked for. */
  names: Getters;
  /** Those of either that return a graph, going by the source. */
  factories?: string[];
}

type CompilingModule = Module & { _compile(code: string, file: string): void };
type ResolveFilename = (specifier: string, parent: Module | undefined, ...rest: unknown[]) => string;

let isRegistered = false;

/** Some file of the user's is an ES module, or calls `import()`. */
export const usesImport = (): boolean => isRegistered;

export async function importEntry(entry: string, projectFormat: Format): Promise<Entry> {
  // The hooks cost a thread, which a CommonJS project needs only if it calls `import()`.
  const hookImport = (): void => {
    if (isRegistered) return;
    isRegistered = true;
    const data: HookSettings = { entry, projectFormat, port: openReports(), reads: openReads() };
    // Node 26 deprecates it for `registerHooks`, which Node 20 lacks. That is nothing for the user to act on.
    const { noDeprecation } = process;
    Reflect.set(process, "noDeprecation", true);
    register(pathToFileURL(join(__dirname, "esm-hooks.js")), { data, transferList: [data.port, data.reads] });
    Reflect.set(process, "noDeprecation", noDeprecation);
  };
  hookRequire(entry, hookImport);
  if (projectFormat === "module") {
    await linkPackagesAhead(entry);
    hookImport();
  }

  const exports =
    projectFormat === "module"
      ? ((await import(pathToFileURL(entry).href)) as Record<string, unknown>)
      : asNamespace(createRequire(__filename)(entry));
  const { locals, others } = takeGetters();
  // In CommonJS an exported variable is compiled into a property of `exports`.
  const exported = Object.keys(exports).map((name): [string, () => unknown] => [name, () => exports[name]]);
  return { exports, locals: valuesOf(locals), names: { ...others, ...locals, ...Object.fromEntries(exported) } };
}

function asNamespace(exports: unknown): Record<string, unknown> {
  const isPlain = typeof exports === "object" && exports && Object.getPrototypeOf(exports) === Object.prototype;
  return isPlain ? (exports as Record<string, unknown>) : { default: exports };
}

function takeGetters(): Record<"locals" | "others", Getters> {
  const getters = Reflect.get(globalThis, Symbol.for(LOCALS)) as ReturnType<typeof takeGetters> | undefined;
  Reflect.deleteProperty(globalThis, Symbol.for(LOCALS));
  return getters ?? { locals: {}, others: {} };
}

/** Of the variables that have one. */
export function valuesOf(getters: Getters): Record<string, unknown> {
  const locals: Record<string, unknown> = {};
  for (const [name, get] of Object.entries(getters)) {
    try {
      locals[name] = get();
    } catch {
      // Not reached yet, only declared, or compiled into a property of `exports`.
    }
  }
  return locals;
}

function hookRequire(entry: string, hookImport: () => void): void {
  const { extensions } = createRequire(__filename);
  const loadJavaScript = extensions[".js"];
  const loadScript = (module: Module, file: string): void => {
    // The transpiler's bundle is loaded through this hook as well.
    if (!isSource(file) || file.startsWith(join(__dirname, "transpiler"))) return loadJavaScript(module, file);
    const source = readSource(file);
    if (/\bimport\s*\(/.test(source)) hookImport();
    if (file !== entry && runsAsWritten(file, source, "commonjs") && !needsGuards(file, source, "commonjs")) {
      addLoadedFile({ file, code: source });
      return (module as CompilingModule)._compile(source, file);
    }
    const loaded = moduleCode(file, "commonjs", { isEntry: file === entry });
    if (!isLibrary(file)) addLoadedFile(loaded);
    (module as CompilingModule)._compile(loaded.code, file);
  };
  const load = (module: Module, file: string): void => asImport(() => loadScript(module, file));
  const loadJson = extensions[".json"];
  extensions[".json"] = (module, file) => asImport((): unknown => loadJson(module, file));
  for (const extension of [".js", ".ts", ".tsx", ".jsx"]) extensions[extension] = load;
  // Hidden, so that Node does not try them on every path without an extension.
  for (const extension of [".cts", ".mts", ".mjs"]) {
    Object.defineProperty(extensions, extension, { value: load, writable: true, configurable: true });
  }

  const loader = Module as unknown as { _resolveFilename: ResolveFilename };
  const resolveFilename = loader._resolveFilename;
  loader._resolveFilename = function (specifier, parent, ...rest) {
    const importer = parent?.filename;
    if (!importer || !isSource(importer)) return resolveFilename.call(this, specifier, parent, ...rest);
    try {
      return resolveSource(specifier, importer) ?? resolveFilename.call(this, specifier, parent, ...rest);
    } catch (error) {
      // A package's `exports` or `imports` may name the compiled file.
      const sought = /^Cannot find module '(.+)'/.exec((error as Error).message)?.[1];
      const found = sought && sought !== specifier && sourceAt(sought);
      if (found) return found;
      throw Object.assign(error as Error, { specifier });
    }
  };
}
