/** Writes dist/. With names as arguments, only those parts. */
import { cp } from "node:fs/promises";
import { build } from "esbuild";

const forNode = { bundle: true, platform: "node", target: "node20", format: "cjs", logLevel: "warning" };

const parts = {
  cli: () =>
    build({
      ...forNode,
      entryPoints: ["src/cli/main.ts"],
      outfile: "dist/cli.js",
      banner: { js: "#!/usr/bin/env node" },
      mainFields: ["module", "main"],
      minifyWhitespace: true,
      // SqliteSaver imports it at the top, but VS Code has no build of it. src/store/database.ts opens the file.
      alias: { "better-sqlite3": "./src/store/no-native-module.ts" },
    }),
  async runner() {
    await build({
      ...forNode,
      entryPoints: ["src/runner/node/main.ts"],
      outfile: "dist/runner/node.js",
      external: ["jiti"],
    });
    await cp("node_modules/jiti", "dist/runner/node_modules/jiti", { recursive: true });
  },
  python: () =>
    cp("src/runner/python", "dist/runner/python", { recursive: true, filter: (path) => !path.endsWith("__pycache__") }),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
await Promise.all(chosen.map((name) => parts[name]()));
