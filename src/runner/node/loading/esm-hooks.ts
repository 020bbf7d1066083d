/** Hooks for Node's ES module loader. They are a bundle of their own, which Node runs on another thread. */
import type { InitializeHook, LoadFnOutput, LoadHook, ResolveFnOutput, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { UserError } from "../../../protocol/errors";
import { compile, readSource } from "./compile";
import { forwardReads, noteRead } from "./dependencies";
import { beginImport, hookFiles } from "./file-hooks";
import { type LoadedFile, moduleCode, needsGuards, runsAsWritten } from "./module-code";
import { isLibrary, isSource } from "./paths";
import { declaredFormat, resolveAsRequired, resolveSource, sourceAt } from "./sources";
import type { Format } from "./transpiler";

export interface HookSettings {
  entry: string;
  projectFormat: Format;
  /** Takes a `LoadedFile` for each of the user's files. */
  port: MessagePort;
  reads: MessagePort;
}

let settings: HookSettings;

export const initialize: InitializeHook<HookSettings> = (data) => {
  settings = data;
  forwardReads(data.reads);
  hookFiles();
  // This thread does nothing else.
  beginImport();
};

const pathOf = (url: string | undefined): string | undefined =>
  url?.startsWith("file:") ? fileURLToPath(url) : undefined;

/** An error reaches the main thread with its fields but without its class. */
function marked(error: unknown): never {
  throw error instanceof UserError ? Object.assign(error, { isUserError: true }) : error;
}

export const resolve: ResolveHook = (...args) => resolveImport(...args).catch(marked);
export const load: LoadHook = (...args) => loadModule(...args).catch(marked);

async function resolveImport(...[specifier, context, next]: Parameters<ResolveHook>): Promise<ResolveFnOutput> {
  const importer = pathOf(context.parentURL);
  if (!importer || !isSource(importer)) return next(specifier, context);
  const source = resolveSource(specifier, importer);
  if (source) return { url: pathToFileURL(source).href, shortCircuit: true };
  try {
    return await next(specifier, context);
  } catch (error) {
    // TypeScript allows `lodash/get`, and `exports` or `imports` that name the compiled file.
    const sought = pathOf((error as { url?: string | URL }).url?.toString());
    const found = (sought && sourceAt(sought)) ?? resolveAsRequired(specifier, importer);
    if (found) return { url: pathToFileURL(found).href, shortCircuit: true };
    const line = compile(importer, "module").imports.find((each) => each.specifier === specifier)?.line ?? 1;
    // No frame of its stack is the importer's.
    throw Object.assign(error as Error, { specifier, source: { path: importer, line } });
  }
}

async function loadModule(...[url, context, next]: Parameters<LoadHook>): Promise<LoadFnOutput> {
  const file = pathOf(url);
  if (file) noteRead(file);
  if (file?.endsWith(".json") && !context.importAttributes?.type) {
    report({ file });
    return facade(file, Object.keys(JSON.parse(readSource(file)) ?? {}), "exports");
  }
  if (!file || !isSource(file)) return next(url, context);

  const isEntry = file === settings.entry;
  const declared = declaredFormat(file);
  const isOpenModule = (): boolean =>
    settings.projectFormat === "module" && (isEntry || compile(file, "module").isModule);
  if ((declared ?? (isOpenModule() ? "module" : "commonjs")) === "commonjs") {
    if (runsAsWritten(file, readSource(file), "commonjs")) return next(url, context);
    const exported = compile(file, "commonjs").code.matchAll(/\bexports(?:\.|, ")([\p{ID_Continue}$]+)/gu);
    const names = [...exported].map((match) => match[1] ?? "");
    return facade(file, names, "exports?.__esModule ? exports.default : exports");
  }
  if (!isEntry && declared && runsAsWritten(file, "", "module") && !needsGuards(file, readSource(file), "module")) {
    report({ file, code: readSource(file) });
    return next(url, context);
  }
  const { code, mappings } = moduleCode(file, "module", { isEntry, keepsCommonJsVariables: !declared });
  report({ file, mappings, code });
  return { format: "module", source: code, shortCircuit: true };
}

function report(loaded: LoadedFile): void {
  if (!isLibrary(loaded.file)) settings.port.postMessage(loaded);
}

/** An ES module that requires the file. Node looks for a CommonJS file's export names in its text as written. */
function facade(file: string, names: string[], defaultExport: string): LoadFnOutput {
  const named = [...new Set(names)].filter((name) => name !== "default").map((name) => JSON.stringify(name));
  const source = [
    `import { createRequire } from "node:module";`,
    `const exports = createRequire(import.meta.url)(${JSON.stringify(file)});`,
    `export default ${defaultExport};`,
    ...named.map((name, index) => `const _${index} = exports[${name}]; export { _${index} as ${name} };`),
  ].join(" ");
  return { format: "module", source: `${source}\n//# sourceURL=node:facade`, shortCircuit: true };
}
