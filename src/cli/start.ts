/** Starts the command's bundle from V8's code cache, which takes a third off its start. Node 20 has no such cache of its own. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { recall, remember } from "../protocol/runner/disk-cache";

/** Set by the build: a hash of the bundle. */
declare const HOST_VERSION: string;

const filename = join(__dirname, "host.js");
// The cache holds the functions that its first use has run, and these two run far more than the others.
const use = ["dap", "run"].find((name) => name === process.argv[2]) ?? "other";
const entry = [HOST_VERSION, process.version, process.versions.v8, process.arch, use].join("-");

const cachedData = recall(entry);
const code = `(function (require, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
const script = new Script(code, { filename, cachedData });
if (!cachedData || script.cachedDataRejected) process.once("exit", () => remember(entry, script.createCachedData()));
(script.runInThisContext() as (...given: unknown[]) => void)(createRequire(filename), filename, __dirname);
