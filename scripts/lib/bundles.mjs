/** esbuild's options for the code that runs on Node. */
import { root } from "./shell.mjs";

export const FOR_NODE = { bundle: true, platform: "node", target: "node20", format: "cjs", logLevel: "warning" };

export const HOST_BUNDLE = {
  ...FOR_NODE,
  absWorkingDir: root,
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  alias: { "better-sqlite3": "./src/store/left-out.ts", "@langchain/core/load": "./src/store/left-out.ts" },
};
