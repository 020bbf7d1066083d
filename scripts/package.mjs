/** Builds, and writes langgraph-debugger.vsix in the root. */
import { run } from "./lib/shell.mjs";
import { packVsix } from "./lib/vsix.mjs";

run(process.execPath, ["scripts/build.mjs"]);
await packVsix();
