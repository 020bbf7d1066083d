/** Starts the command's bundle from V8's code cache, which takes a third off its start. */
import { join } from "node:path";
import { cachedBundle } from "../protocol/runner/cached-bundle";

/** Set by the build: a hash of the bundle. */
declare const HOST_VERSION: string;

// The cache holds the functions that its first use has run, and these two run far more than the others.
const use = ["dap", "run"].find((name) => name === process.argv[2]) ?? "other";
const host = cachedBundle(join(__dirname, "host.js"), `${HOST_VERSION}-${use}`);
process.once("exit", () => host.keep());
host.run();
