/** Installs the project's npm packages if they are missing or out of date. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { NPM_OPTIONS, npm, root } from "./shell.mjs";

const readJson = (...parts) => JSON.parse(readFileSync(path.join(root, ...parts), "utf8"));

function isInstalled([folder, { version, optional }]) {
  if (folder === "" || optional) return true;
  return existsSync(path.join(root, folder, "package.json")) && readJson(folder, "package.json").version === version;
}

/** Runs no install script: the only one that is needed is `compileSqlite`'s. */
export function installPackages() {
  if (Object.entries(readJson("package-lock.json").packages).every(isInstalled)) return;
  // Under `npm install --global`, npm hands that flag on to the scripts that it runs.
  npm([
    "install",
    "--global=false",
    "--include=dev",
    "--ignore-scripts",
    "--no-save",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ]);
}

/** node-gyp would download Node's headers, though most installations of Node have them. */
function withOwnHeaders() {
  const prefix = path.resolve(process.execPath, "../..");
  const hasThem = existsSync(path.join(prefix, "include/node/common.gypi"));
  return hasThem ? { npm_config_nodedir: prefix, ...process.env } : process.env;
}

/** Where it cannot be downloaded, it compiles for minutes, so callers do other work meanwhile. */
export async function compileSqlite() {
  if (spawnSync(process.execPath, ["-e", "new (require('better-sqlite3'))()"], { cwd: root }).status === 0) return;
  console.log("Building better-sqlite3, which may take a few minutes.");
  // npm 12 rebuilds only what `allowScripts` lists, and that entry would also compile it for each install from a git URL.
  const cwd = path.join(root, "node_modules", "better-sqlite3");
  const child = spawn("npm", ["run", "--silent", "install"], {
    ...NPM_OPTIONS,
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    env: withOwnHeaders(),
  });
  const [output, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  if (code !== 0)
    throw new Error(`${output}\nbetter-sqlite3 did not build. It needs Python 3, make and a C++ compiler.`);
}
