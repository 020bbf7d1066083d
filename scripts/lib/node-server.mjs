/** LangGraph's server for JavaScript, installed apart from the project's packages but on the same LangGraph. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npm, root } from "./shell.mjs";
import { cache } from "./tools.mjs";

export const NODE_SERVER_CLI = "@langchain/langgraph-cli/dist/cli/cli.mjs";

const LIBRARIES = ["@langchain/langgraph", "@langchain/core", "langchain", "zod"];

/** Its `node_modules`. The first call on a machine installs them. */
export function nodeServerPackages() {
  // The packages themselves may still be on their way.
  const { packages: locked } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  const versionOf = (name) => locked[`node_modules/${name}`].version;
  const libraries = Object.fromEntries(LIBRARIES.map((name) => [name, versionOf(name)]));
  const manifest = JSON.stringify({ dependencies: { "@langchain/langgraph-cli": "1.7.0", ...libraries } });
  const folder = join(cache, `node-server-${createHash("sha256").update(manifest).digest("hex").slice(0, 8)}`);
  const receipt = join(folder, "installed");
  if (!existsSync(receipt)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), manifest);
    npm(["install", "--ignore-scripts", "--no-audit", "--prefix", folder]);
    writeFileSync(receipt, "");
  }
  return join(folder, "node_modules");
}
