/** Finds the project's Python: its own environment, else the active one, else PATH. */
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersUp, isFile, isFolder } from "./files";
import { onPath } from "./programs";

const isWindows = process.platform === "win32";
const USUAL_NAMES = [".venv", "venv", "env", ".env", ".conda"];

export function findPython(file: string, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const [above, aboveCwd] = [foldersUp(dirname(file)), foldersUp(cwd)];
  const outside = new Set(aboveCwd.slice(1));
  const environmentsIn = (folders: Iterable<string>): string[] =>
    [...folders].flatMap((folder) => USUAL_NAMES.map((name) => join(folder, name)));
  const inside = [...above.filter((folder) => !outside.has(folder)), cwd];
  const environments = [
    ...environmentsIn(inside),
    env.VIRTUAL_ENV,
    // Conda's base is active in every shell, so it says nothing about this project.
    env.CONDA_DEFAULT_ENV === "base" ? undefined : env.CONDA_PREFIX,
    ...inside.flatMap(otherEnvironmentsIn),
    // The members of a uv workspace share the environment at its root.
    ...environmentsIn(outside),
    env.CONDA_PREFIX,
  ];
  // On Windows, `python3` is usually a stub that opens the Microsoft Store.
  const names = isWindows ? ["python", "py"] : ["python3", "python"];
  return (
    environments.flatMap((folder) => (folder ? interpretersIn(folder) : [])).find(isFile) ??
    names.flatMap((name) => onPath(name, env))[0]
  );
}

/** One with an unusual name may serve only the docs or a tool, so the active one comes first. */
function otherEnvironmentsIn(folder: string): string[] {
  try {
    const children = readdirSync(folder).map((name) => join(folder, name));
    return children.filter((child) => isFile(join(child, "pyvenv.cfg")) || isFolder(join(child, "conda-meta"))).sort();
  } catch {
    return [];
  }
}

function interpretersIn(environment: string): string[] {
  const paths = isWindows ? ["Scripts/python.exe", "python.exe"] : ["bin/python", "bin/python3"];
  return paths.map((path) => join(environment, path));
}
