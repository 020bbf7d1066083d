/** Writes dist/. With names as arguments, only those parts. */
import { createHash } from "node:crypto";
import { cp, readFile, rm } from "node:fs/promises";
import { build } from "esbuild";
import { FOR_NODE, HOST_BUNDLE } from "./lib/bundles.mjs";
import { buildExample } from "./lib/example.mjs";

const versionOf = async (bundle) =>
  JSON.stringify(
    createHash("sha256")
      .update(await readFile(bundle))
      .digest("hex"),
  );

const parts = {
  async cli() {
    await build({ ...HOST_BUNDLE, entryPoints: ["src/cli/host.ts"], outfile: "dist/host.js" });
    await build({
      ...FOR_NODE,
      entryPoints: ["src/cli/start.ts"],
      outfile: "dist/cli.js",
      banner: { js: "#!/usr/bin/env node" },
      define: { HOST_VERSION: await versionOf("dist/host.js") },
    });
  },
  // The protocol's SDK is as large as the host, and only one command needs it.
  mcp: () => build({ ...HOST_BUNDLE, entryPoints: ["src/mcp/wire.ts"], outfile: "dist/mcp.js", minify: true }),
  async runner() {
    // TypeScript is plain JavaScript, so one package serves every platform.
    await build({
      ...FOR_NODE,
      entryPoints: ["src/runner/node/loading/transpiler.ts"],
      outfile: "dist/runner/transpiler.js",
      minify: true,
    });
    const runner = {
      ...FOR_NODE,
      outdir: "dist/runner",
      mainFields: ["module", "main"],
      define: { TRANSPILER_VERSION: await versionOf("dist/runner/transpiler.js") },
    };
    await build({
      ...runner,
      entryPoints: {
        node: "src/runner/node/main.ts",
        "esm-hooks": "src/runner/node/loading/esm-hooks.ts",
        bootloader: "src/runner/node/application/bootloader.ts",
      },
    });
    await build({
      ...runner,
      entryPoints: { application: "src/runner/node/application/main.ts" },
      // An application's tests may fake the global clock and its timers.
      banner: {
        js: `"use strict";
const { setTimeout, clearTimeout, setImmediate } = require("node:timers");
const { performance } = require("node:perf_hooks");`,
      },
    });
  },
  extension: () =>
    build({
      ...FOR_NODE,
      entryPoints: ["src/extension/main.ts"],
      outfile: "dist/extension.js",
      external: ["vscode"],
      mainFields: ["module", "main"],
      minifyWhitespace: true,
    }),
  webview: () =>
    build({
      entryPoints: { graph: "webview/graph/main.tsx", state: "webview/state/main.tsx" },
      outdir: "dist/webview",
      bundle: true,
      minify: true,
      format: "esm",
      target: "es2023",
      loader: { ".ttf": "file" },
      assetNames: "[name]",
      logLevel: "warning",
    }),
  example: buildExample,
  async python() {
    const target = "dist/runner/python";
    // A run leaves bytecode there, which no package should have.
    await rm(target, { recursive: true, force: true });
    await cp("src/runner/python", target, { recursive: true, filter: (path) => !path.endsWith("__pycache__") });
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
await Promise.all(chosen.map((name) => parts[name]()));
