/** Finds the project's Node: the version that it pins, else PATH, else the login shell. */
import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile } from "./files";
import { onPath } from "./programs";
import { installedNode, pinnedVersion, satisfies } from "./version-managers";

const PROBE_TIMEOUT_MS = 10_000;

export async function findNode(file: string, env: NodeJS.ProcessEnv, warnings: string[]): Promise<string | undefined> {
  const folder = dirname(file);
  const pin = pinnedVersion(folder, warnings);
  const pinned = pin && installedNode(pin, env);
  if (pinned) return pinned;

  const candidates = onPath("node", env);
  const node =
    candidates.find((candidate) => !belongsToEditor(candidate)) ??
    (await fromLoginShell(folder, env)) ??
    candidates[0] ??
    (process.versions.electron ? undefined : process.execPath);
  if (pin && node) {
    const version = (await outputOf(node, ["--version"], folder, env)).trim();
    if (!satisfies(version, pin)) {
      warnings.push(`${pin.path} asks for Node ${pin.version}, which is not installed. Using ${node} ${version}.`);
    }
  }
  return node;
}

/** The Node inside code-server or VS Code's server. The project's native modules were not built for it. */
function belongsToEditor(node: string): boolean {
  const entries = ["../share/code-server/out/node/entry.js", "../out/node/entry.js", "out/server-main.js"];
  return entries.some((entry) => isFile(join(dirname(realpathSync(node)), entry)));
}

/** An editor started from a desktop icon lacks the PATH that the shell's profile sets up. */
async function fromLoginShell(folder: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (process.platform === "win32" || !env.SHELL) return undefined;
  // Node is asked itself, since a lazy nvm makes `node` a shell function. The marks set it off from greetings.
  const output = await outputOf(env.SHELL, ["-ilc", `node -p '"<node>" + process.execPath + "</node>"'`], folder, env);
  const node = /<node>(.+)<\/node>/.exec(output)?.[1];
  return node && isFile(node) ? node : undefined;
}

/** What a program prints, however it ends. Why it cannot start is said when the runner cannot either. */
function outputOf(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  return new Promise<string>((resolve) => {
    const options = { cwd, env, timeout: PROBE_TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true } as const;
    execFile(program, args, options, (_error, stdout) => resolve(stdout)).stdin?.end();
  }).catch(() => "");
}
