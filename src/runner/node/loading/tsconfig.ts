/** What the tsconfig.json nearest to a file says about compiling it and resolving its imports. */
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { createPathsMatcher, getTsconfig, type TsConfigResult } from "get-tsconfig";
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
const cache = new (class extends Map<string, unknown> {
  override get(key: string): unknown {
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
    return getTsconfig(folder, "tsconfig.json", cache) ?? getTsconfig(folder, "jsconfig.json", cache);
  } catch (error) {
    throw errors.badTsconfig(file, messageOf(error));
  } finally {
    for (const path of unchecked) {
      if (isFile(path)) checkedJsonText(path, readFileSync(path, "utf8"), TSCONFIG);
      unchecked.delete(path);
    }
  }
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
