/** What the tsconfig.json nearest to a file says about compiling it and resolving its imports. */
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createFilesMatcher, createPathsMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import { messageOf } from "../../../protocol/errors";
import { checkedJsonText, RELAXED } from "../../../protocol/json-syntax";
import { noteRead } from "./dependencies";
import { errors } from "./errors";
import { isFile, isLibrary } from "./paths";

const TSCONFIG = { ...RELAXED, allowEmptyContent: true };

/** The options that change what a single file's code does. */
const EMIT_OPTIONS = [
  "alwaysStrict",
  "emitDecoratorMetadata",
  "experimentalDecorators",
  "jsx",
  "jsxFactory",
  "jsxFragmentFactory",
  "jsxImportSource",
  "strict",
  "target",
  "useDefineForClassFields",
  "verbatimModuleSyntax",
] as const;

/** get-tsconfig's parser passes over any damage, so what it has read is checked after it. */
const unchecked = new Set<string>();

/** get-tsconfig holds on to `fs` as it was before our hooks, but asks its cache before each read. */
const cache = new (class extends Map<string, string> {
  override get(key: string): string | undefined {
    const path = /^readFileSync:(.+):utf8$/.exec(key)?.[1];
    if (path) noteRead(resolve(path));
    if (path && !this.has(key)) unchecked.add(resolve(path));
    return super.get(key);
  }
})();

function tsconfigFor(file: string): TsConfigResult | null {
  // A package's tsconfig.json extends files that were not published with it.
  if (isLibrary(file)) return null;
  const folder = dirname(file);
  // The runner imports the graph's file, and whatever lies above the runner has no say in that.
  if (folder === __dirname) return null;
  try {
    const nearest = getTsconfig(folder, "tsconfig.json", cache) ?? getTsconfig(folder, "jsconfig.json", cache);
    return nearest?.config.references ? (projectWith(file, nearest, new Set()) ?? nearest) : nearest;
  } catch (error) {
    throw errors.badTsconfig(file, messageOf(error));
  } finally {
    for (const path of unchecked) {
      if (isFile(path)) checkedJsonText(path, readFileSync(path, "utf8"), TSCONFIG);
      unchecked.delete(path);
    }
  }
}

/** As the editor does: a root with `references`, such as Vite's, leaves each file to the project that includes it. */
function projectWith(file: string, tsconfig: TsConfigResult, seen: Set<string>): TsConfigResult | undefined {
  if (createFilesMatcher(tsconfig)(file)) return tsconfig;
  for (const reference of tsconfig.config.references ?? []) {
    const named = resolve(dirname(tsconfig.path), reference.path);
    const path = isFile(named) ? named : join(named, "tsconfig.json");
    if (seen.has(path) || !isFile(path)) continue;
    const found = projectWith(file, { path, config: parseTsconfig(path, cache) }, seen.add(path));
    if (found) return found;
  }
  return undefined;
}

export function compilerOptionsFor(file: string): Record<string, unknown> {
  const options = tsconfigFor(file)?.config.compilerOptions ?? {};
  return Object.fromEntries(EMIT_OPTIONS.flatMap((name) => (name in options ? [[name, options[name]]] : [])));
}

/** The paths that `paths` and `baseUrl` give for an import, without extensions. */
export function aliasesFor(specifier: string, importer: string): string[] {
  const tsconfig = tsconfigFor(importer);
  return (tsconfig && createPathsMatcher(tsconfig)?.(specifier)) ?? [];
}
