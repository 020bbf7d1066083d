/** Installs what is missing, builds, and opens VS Code with the extension on examples/. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import path from "node:path";
import { CodeServer } from "./lib/code-server.mjs";
import { compileSqlite, installPackages } from "./lib/packages.mjs";
import { checkForStart } from "./lib/requirements.mjs";
import { findOnPath, hasDisplay, node, root, run } from "./lib/shell.mjs";
import { codeServerCommand } from "./lib/tools.mjs";
import { packVsix } from "./lib/vsix.mjs";

const examples = path.join(root, "examples");
const USUAL_PORT = 8080;

async function openDesktop() {
  const args = ["--new-window", `--extensionDevelopmentPath=${root}`, examples];
  if (findOnPath("code")) {
    // On Windows `code` is a batch file, which only a shell starts.
    const shell = process.platform === "win32";
    return run("code", shell ? args.map((arg) => `"${arg}"`) : args, { shell });
  }
  const { downloadAndUnzipVSCode } = await import("@vscode/test-electron");
  const profile = `--user-data-dir=${path.join(root, ".vscode-test", "user-data")}`;
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  spawn(await downloadAndUnzipVSCode(), [profile, ...args], { stdio: "ignore", env });
}

/** The browser keeps breakpoints and layout by address, so the port is the same each time that it is free. */
async function choosePort() {
  if (process.env.PORT) return Number(process.env.PORT);
  const probe = createServer().listen(USUAL_PORT, "127.0.0.1");
  try {
    await once(probe, "listening");
    await once(probe.close(), "close");
    return USUAL_PORT;
  } catch {
    return 0;
  }
}

async function serve() {
  const server = new CodeServer(path.join(root, ".scratch", "editor"));
  server.install(await packVsix());
  const { child, url } = await server.start({ port: await choosePort() });
  console.log(`\nVS Code is at ${url}/?folder=${encodeURI(examples)}`);
  console.log(`Its password is in ${server.configFile}`);
  console.log('Press F1 there and choose "LangGraph: Run Graph". Ctrl+C here ends it.');
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill());
}

checkForStart({ servesEditor: !hasDisplay() });
installPackages();
// The agent example is compiled with its own SqliteSaver.
const sqlite = compileSqlite();
if (!hasDisplay()) codeServerCommand();
node("scripts/build.mjs");
await sqlite;
await (hasDisplay() ? openDesktop() : serve());
