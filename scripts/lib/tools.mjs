/** Finds the programs that the editor and its tests need, and installs those that are missing. */
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { findOnPath, run } from "./shell.mjs";

export const cache = path.join(os.homedir(), ".cache", "langgraph-debugger");

const CODE_SERVER = path.join(cache, "code-server");
const HELIX = path.join(cache, "helix");
// PostgreSQL refuses to run as root, and no other user may read root's home.
const POSTGRES = path.join(process.getuid?.() === 0 ? "/var/cache/langgraph-debugger" : cache, "postgres");

function findCodeServer() {
  // The package's wrapper script takes `node` from PATH, which may be older than code-server needs.
  const own = [path.join(CODE_SERVER, "bin", "node"), path.join(CODE_SERVER, "share/code-server/out/node/entry.js")];
  if (own.every((file) => existsSync(file))) return own;
  const installed = findOnPath("code-server");
  return installed && [installed];
}

function folderWith(prefix, program) {
  const [folder, file] = process.platform === "win32" ? ["Library/bin", `${program}.exe`] : ["bin", program];
  return existsSync(path.join(prefix, folder, file)) ? path.join(prefix, folder) : undefined;
}

/** Each gives nothing while it is not installed. */
export const CONDA_TOOLS = {
  "code-server": findCodeServer,
  PostgreSQL: () => folderWith(POSTGRES, "initdb"),
  Helix: () => folderWith(HELIX, "hx"),
};

export const findConda = () => findOnPath("micromamba", "mamba", "conda");

function fromCondaForge(prefix, packages) {
  const conda = findConda();
  if (!conda) throw new Error(`${packages[0]} comes from conda-forge. Put micromamba on PATH and try again.`);
  run(conda, ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages]);
}

/** The program and first arguments that start code-server. */
export function codeServerCommand() {
  if (!findCodeServer()) fromCondaForge(CODE_SERVER, ["code-server"]);
  return findCodeServer();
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

export function findChromium() {
  return (
    process.env.CHROMIUM ??
    INSTALLED_CHROMES.find((file) => existsSync(file)) ??
    findOnPath("chromium", "chromium-browser", "google-chrome")
  );
}

export function chromiumPath() {
  const found = findChromium();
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
  if (!CONDA_TOOLS.PostgreSQL()) fromCondaForge(POSTGRES, ["postgresql"]);
  return CONDA_TOOLS.PostgreSQL();
}

/** The folder of Helix's `hx`, and of a `tmux` to run it in. */
export function helixFolder() {
  if (!CONDA_TOOLS.Helix()) fromCondaForge(HELIX, ["helix=25.07", "tmux"]);
  return CONDA_TOOLS.Helix();
}
