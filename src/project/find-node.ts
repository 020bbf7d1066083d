/** Finds the project's Node: the version that it pins, else PATH, else the login shell, else our own. */
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile } from "./files";
import { installedNode, pinnedVersion, satisfies, type Pin } from "./node-pins";
import { ask, onPath, type Program } from "./programs";

export async function findNode(file: string, env: NodeJS.ProcessEnv, warnings: string[]): Promise<Program> {
  // A version manager's shim goes by the folder that it is started in.
  const cwd = dirname(file);
  const pin = pinnedVersion(cwd, warnings);
  const first = onPath("node", env).find((candidate) => !belongsToEditor(candidate));
  const usual = first === undefined ? undefined : { executable: first, origin: "the first on PATH" };
  if (!pin) return usual ?? (await fromLoginShell(cwd, env)) ?? lastResort(env);

  const versionOf = async ({ executable }: Program): Promise<string> =>
    (await ask(executable, ["--version"], { cwd, env: { ...env, ELECTRON_RUN_AS_NODE: "1" } })).stdout.trim();
  const pinned = ({ executable }: Program): Program => ({ executable, origin: `the version in ${pin.path}` });
  if (usual && satisfies(await versionOf(usual), pin)) return pinned(usual);
  const managed = await fromLoginShell(cwd, env, pin);
  if (managed && satisfies(await versionOf(managed), pin)) return pinned(managed);
  const installed = installedNode(pin, env);
  if (installed) return pinned(installed);
  const node = usual ?? managed ?? lastResort(env);
  warnings.push(
    `${pin.path} asks for Node ${pin.version}, which was not found. Using ${node.executable} ${await versionOf(node)}. Install that version, or set "runtimeExecutable" to it.`,
  );
  return node;
}

/** The Node inside code-server or VS Code's server. The project's native modules were not built for it. */
function belongsToEditor(node: string): boolean {
  const entries = ["../share/code-server/out/node/entry.js", "../out/node/entry.js", "out/server-main.js"];
  return entries.some((entry) => isFile(join(dirname(realpathSync(node)), entry)));
}

function lastResort(env: NodeJS.ProcessEnv): Program {
  const origin = "the debugger's own, as neither PATH nor the login shell has another Node";
  return { executable: onPath("node", env)[0] ?? process.execPath, origin };
}

/** A profile may take seconds, which no reload should wait for again. */
const shellsAnswers = new Map<string, string>();

/** An editor started from a desktop icon lacks the PATH that the shell's profile sets up, and its version manager. */
async function fromLoginShell(cwd: string, env: NodeJS.ProcessEnv, pin?: Pin): Promise<Program | undefined> {
  if (process.platform === "win32" || !env.SHELL) return undefined;
  const script = [
    // The other managers follow the folder by themselves.
    ...(pin ? ["nvm", "fnm"] : []).map((name) => `type ${name} >/dev/null 2>&1 && ${name} use ${pin?.version}`),
    // Node is asked itself, since a lazy nvm makes `node` a shell function. The marks set it off from greetings.
    `node -p '"<node>" + process.execPath + "</node>"'`,
  ].join("; ");
  const key = `${cwd} ${script}`;
  const output = shellsAnswers.get(key) ?? (await ask(env.SHELL, ["-ilc", script], { cwd, env })).stdout;
  const executable = /<node>(.+)<\/node>/.exec(output)?.[1];
  if (!executable || !isFile(executable)) return void shellsAnswers.delete(key);
  shellsAnswers.set(key, output);
  return { executable, origin: "the login shell's" };
}
