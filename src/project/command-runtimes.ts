/** An editor's environment is not that of the project's terminal. This gives a command the project's Node and Python. */
import { basename, delimiter, dirname, join } from "node:path";
import { getVariable, setVariable } from "./environment";
import { absolute, foldersUp, isFile, isFolder } from "./files";
import { findNode } from "./find-node";
import { findPython } from "./find-python";
import { isPython } from "./graph-place";
import { addToPath, onPath } from "./programs";
import { isPythonEnvironment } from "./skipped-folders";

const NEEDS_NODE = /^(node|npm|npx|pnpm|yarn)$/;

/** The interpreter for `file` that a command has chosen by a path: its own, or that of a program in its environment. */
export function runtimeChosenBy([program = ""]: string[], cwd: string, file: string): string | undefined {
  if (!/[/\\]/.test(program)) return undefined;
  const path = absolute(cwd, program);
  if (!isPython(file)) return /^node(\.exe)?$/i.test(basename(path)) ? path : undefined;
  if (/^python[\d.]*(exe)?$/i.test(basename(path))) return path;
  const beside = ["python", "python.exe"].map((name) => join(dirname(path), name));
  return isPythonEnvironment(dirname(dirname(path))) ? beside.find(isFile) : undefined;
}

/** It changes `env`, and gives the words to run. A program that is named by its path is left as it is. */
export async function withRuntimes(
  [program = "", ...args]: string[],
  { cwd, env, editorsPython }: { cwd: string; env: NodeJS.ProcessEnv; editorsPython?: string },
  warnings: string[],
): Promise<string[]> {
  if (/[/\\]/.test(program)) return [program, ...args];
  const folders = (): string[] => getVariable(env, "PATH")?.split(delimiter) ?? [];
  const putFirst = (executable: string): void => {
    if (onPath(basename(executable), env)[0] === executable) return;
    setVariable(
      env,
      "PATH",
      folders()
        .filter((folder) => folder !== dirname(executable))
        .join(delimiter),
    );
    addToPath(executable, env);
  };
  const anyFile = join(cwd, program);
  const own = foldersUp(cwd)
    .map((folder) => join(folder, "node_modules", ".bin"))
    .filter(isFolder);
  const isOwn = onPath(program, { PATH: own.join(delimiter) }).length > 0;
  if (isOwn || NEEDS_NODE.test(program)) {
    const { executable } = await findNode(anyFile, env, warnings);
    // The last resort may be the editor itself.
    if (/^node(\.exe)?$/i.test(basename(executable))) putFirst(executable);
  }
  if (isOwn && !NEEDS_NODE.test(program)) setVariable(env, "PATH", [...own, ...folders()].join(delimiter));
  const python = findPython(anyFile, cwd, env, editorsPython);
  if (python) putFirst(python.executable);
  // Many systems have only `python3`.
  return [program === "python" && python ? python.executable : program, ...args];
}
