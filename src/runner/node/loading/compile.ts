/** The user's files as JavaScript. The cache is keyed by a file's text and options, so it cannot be stale. */
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Transpiler from "./transpiler";
import type { Format, Transpiled, TranspileRequest } from "./transpiler";
import { compilerOptionsFor } from "./tsconfig";

/** Set by the build: a hash of the transpiler's bundle. */
declare const TRANSPILER_VERSION: string;

const CACHE = join(homedir(), ".cache", "langgraph-debugger", "compiled");
const CACHE_LIFETIME_MS = 14 * 24 * 60 * 60 * 1000;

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
  const entry = join(CACHE, `${key}.json`);
  try {
    return JSON.parse(readFileSync(entry, "utf8")) as Transpiled;
  } catch {
    const { transpile } = createRequire(__filename)("./transpiler.js") as typeof Transpiler;
    const transpiled = transpile(request);
    remember(entry, transpiled);
    return transpiled;
  }
}

let isPruned = false;

function remember(entry: string, transpiled: Transpiled): void {
  try {
    mkdirSync(CACHE, { recursive: true, mode: 0o700 });
    const draft = join(CACHE, randomUUID());
    writeFileSync(draft, JSON.stringify(transpiled));
    renameSync(draft, entry);
    if (isPruned) return;
    isPruned = true;
    for (const path of readdirSync(CACHE).map((name) => join(CACHE, name))) {
      if (statSync(path).mtimeMs < Date.now() - CACHE_LIFETIME_MS) rmSync(path);
    }
  } catch {
    // A full or read-only disk only makes the next launch slower.
  }
}

/** The comment by which a line debugger binds breakpoints in the file. */
export function sourceMapComment(file: string, mappings: string): string {
  const map = { version: 3, sources: [pathToFileURL(file).href], names: [], mappings };
  return `//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`;
}
