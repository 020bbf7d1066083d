/** Runs one of our bundles from V8's code cache. Node 20 has no such cache of its own, and later ones none for a loader's thread. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { recall, remember } from "./disk-cache";

export interface CachedBundle {
  /** Gives its exports. */
  run(): unknown;
  /** Writes the cache if there was none, with the functions that have run by now. */
  keep(): void;
}

/** `version` changes whenever the file does. */
export function cachedBundle(filename: string, version: string): CachedBundle {
  const entry = [version, process.version, process.versions.v8, process.arch].join("-");
  const cachedData = recall(entry);
  const code = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(code, { filename, cachedData });
  let isKept = cachedData !== undefined && !script.cachedDataRejected;
  return {
    run() {
      const module = { exports: {} };
      const body = script.runInThisContext() as (...given: unknown[]) => void;
      body(module, module.exports, createRequire(filename), filename, dirname(filename));
      return module.exports;
    },
    keep() {
      if (!isKept) remember(entry, script.createCachedData());
      isKept = true;
    },
  };
}
