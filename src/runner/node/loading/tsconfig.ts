/** What the tsconfig.json nearest to a file says about compiling it and resolving its imports. */
import { dirname } from "node:path";
import { createPathsMatcher, getTsconfig, type TsConfigResult } from "get-tsconfig";
import { messageOf } from "../../../protocol/errors";
import { errors } from "./errors";
import { isLibrary } from "./paths";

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

const cache = new Map<string, unknown>();

function tsconfigFor(file: string): TsConfigResult | null {
  // A package's tsconfig.json extends files that were not published with it.
  if (isLibrary(file)) return null;
  const folder = dirname(file);
  try {
    return getTsconfig(folder, "tsconfig.json", cache) ?? getTsconfig(folder, "jsconfig.json", cache);
  } catch (error) {
    throw errors.badTsconfig(file, messageOf(error));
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
