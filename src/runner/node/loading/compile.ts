/** The user's files as JavaScript. The cache is keyed by a file's text and options, so it cannot be stale. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { cachedBundle, type CachedBundle } from "../../../protocol/runner/cached-bundle";
import { recall, remember } from "../../../protocol/runner/disk-cache";
import type * as Transpiler from "./transpiler";
import type { Format, Transpiled, TranspileRequest } from "./transpiler";
import { compilerOptionsFor } from "./tsconfig";

/** Set by the build: a hash of the transpiler's bundle. */
declare const TRANSPILER_VERSION: string;

let transpilerBundle: CachedBundle | undefined;
let transpiler: typeof Transpiler | undefined;

export function readSource(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

export function compile(file: string, format: Format): Transpiled {
  const request: TranspileRequest = {
    source: readSource(file),
    extension: extname(file),
    format,
    options: compilerOptionsFor(file),
  };
  const key = createHash("sha256").update(TRANSPILER_VERSION).update(JSON.stringify(request)).digest("hex");
  const known = recall(key);
  if (known) return JSON.parse(known.toString()) as Transpiled;
  const bundle = (transpilerBundle ??= cachedBundle(join(__dirname, "transpiler.js"), TRANSPILER_VERSION));
  const transpiled = (transpiler ??= bundle.run() as typeof Transpiler).transpile(request);
  bundle.keep();
  remember(key, Buffer.from(JSON.stringify(transpiled)));
  return transpiled;
}

/** The comment by which a line debugger binds breakpoints in the file. */
export function sourceMapComment(file: string, mappings: string): string {
  const map = { version: 3, sources: [pathToFileURL(file).href], names: [], mappings };
  return `//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`;
}
