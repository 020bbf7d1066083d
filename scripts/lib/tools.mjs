/** Finds the programs that the editor and its tests need, and installs those that are missing. */
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { findOnPath, run } from "./shell.mjs";

export const cache = path.join(os.homedir(), ".cache", "langgraph-debugger");

export const findConda = () => findOnPath("micromamba", "mamba", "conda");

function fromCondaForge(prefix, packages) {
  const conda = findConda();
  if (!conda) throw new Error(`${packages[0]} comes from conda-forge. Put micromamba on PATH and try again.`);
  run(conda, ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]);
}

/** The program and first arguments that start code-server. */
export function codeServerCommand() {
  const prefix = path.join(cache, "code-server");
  // The package's wrapper script takes `node` from PATH, which may be older than code-server needs.
  const own = [path.join(prefix, "bin", "node"), path.join(prefix, "share/code-server/out/node/entry.js")];
  if (own.every((file) => existsSync(file))) return own;
  const installed = findOnPath("code-server");
  if (installed) return [installed];
  fromCondaForge(prefix, ["code-server"]);
  return own;
}

/** The folder of code-server's built-in extensions, if it is the one that was installed here. */
export function builtInExtensions() {
  const [, entry] = codeServerCommand();
  return entry && path.resolve(entry, "../../../lib/vscode/extensions");
}

/** Debian's lighter build. Its script on PATH would not hand a signal on. */
const HEADLESS_SHELL = "/usr/lib/chromium/chromium-headless-shell";

const INSTALLED_CHROMES = [
  HEADLESS_SHELL,
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function chromiumPath() {
  const found =
    process.env.CHROMIUM ??
    INSTALLED_CHROMES.find((file) => existsSync(file)) ??
    findOnPath("chromium", "chromium-browser", "google-chrome");
  if (found) return found;
  if (!findOnPath("apt-get")) throw new Error("No Chromium or Chrome was found. Install one, or set CHROMIUM to it.");
  aptInstall(["chromium-headless-shell", "fonts-dejavu-core", "fonts-noto-cjk"]);
  return HEADLESS_SHELL;
}

export function aptInstall(packages) {
  const [apt, ...before] = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  run(apt, [...before, "update", "-qq"], { env });
  run(apt, [...before, "install", "-y", "-qq", "--no-install-recommends", ...packages], { env });
}

/** The folder of PostgreSQL's programs. */
export function postgresFolder() {
  // PostgreSQL refuses to run as root, and no other user may read root's home.
  const prefix = path.join(process.getuid?.() === 0 ? "/var/cache/langgraph-debugger" : cache, "postgres");
  const folder = path.join(prefix, process.platform === "win32" ? "Library/bin" : "bin");
  if (["initdb", "initdb.exe"].some((name) => existsSync(path.join(folder, name)))) return folder;
  fromCondaForge(prefix, ["postgresql"]);
  return folder;
}

/** The folder of Helix's `hx`, and of a `tmux` to run it in. */
export function helixFolder() {
  const prefix = path.join(cache, "helix");
  const folder = path.join(prefix, "bin");
  if (!existsSync(path.join(folder, "hx"))) fromCondaForge(prefix, ["helix=25.07", "tmux"]);
  return folder;
}
