/** Finds the project's Python: its own environment, else the active one, else PATH. */
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { foldersUp, isFile, isFolder, isInside } from "./files";
import { onPath, type Program } from "./programs";
import { isPythonEnvironment } from "./skipped-folders";

const isWindows = process.platform === "win32";
const USUAL_NAMES = [".venv", "venv", "env", ".env", ".conda"];

/** `editors` is the interpreter that the editor has active. */
export function findPython(file: string, cwd: string, env: NodeJS.ProcessEnv, editors?: string): Program | undefined {
  const [above, aboveCwd] = [foldersUp(dirname(file)), foldersUp(cwd)];
  const outside = new Set(aboveCwd.slice(1));
  const environmentsIn = (folders: Iterable<string>): string[] =>
    [...folders].flatMap((folder) => USUAL_NAMES.map((name) => join(folder, name)));
  const inside = [...above.filter((folder) => !outside.has(folder)), cwd];
  const from = (origin: string, environments: (string | undefined)[]): Program[] =>
    environments
      .flatMap((folder) => (folder ? interpretersIn(folder) : []))
      .map((executable) => ({ executable, origin }));
  const kind = editors && kindOf(editors, cwd);
  const editorsIf = (wanted: typeof kind): Program[] =>
    editors && kind === wanted ? [{ executable: editors, origin: "the Python extension's interpreter" }] : [];
  const programs = [
    ...editorsIf("chosen"),
    ...from("the project's environment", environmentsIn(inside)),
    ...editorsIf("another project's"),
    // Conda's base is active in every shell, so it says nothing about this project.
    ...from("the active environment", [
      env.VIRTUAL_ENV,
      env.CONDA_DEFAULT_ENV === "base" ? undefined : env.CONDA_PREFIX,
    ]),
    ...from("the project's environment", inside.flatMap(otherEnvironmentsIn)),
    // The members of a uv workspace share the environment at its root.
    ...from("the nearest environment above the project", environmentsIn(outside)),
    ...editorsIf("global"),
    ...from("Conda's base", [env.CONDA_PREFIX]),
  ];
  return programs.find(({ executable }) => isFile(executable)) ?? firstOnPath(env);
}

/** With no choice made, the Python extension takes a global interpreter, or an environment anywhere in the workspace. */
function kindOf(interpreter: string, cwd: string): "chosen" | "another project's" | "global" {
  const environment = foldersUp(dirname(interpreter)).slice(0, 2).find(isPythonEnvironment);
  if (!environment || isFolder(join(environment, "condabin"))) return "global";
  return USUAL_NAMES.includes(basename(environment)) && !isInside(cwd, environment) ? "another project's" : "chosen";
}

function firstOnPath(env: NodeJS.ProcessEnv): Program | undefined {
  const found = (isWindows ? ["python", "py"] : ["python3", "python"]).flatMap((name) => onPath(name, env));
  // What Windows puts there may be a stub that opens the Microsoft Store.
  const executable = found.find((path) => basename(dirname(path)) !== "WindowsApps") ?? found[0];
  return executable === undefined
    ? undefined
    : { executable, origin: "the first on PATH, as no environment was found" };
}

/** One with an unusual name may serve only the docs or a tool, so the active one comes first. */
function otherEnvironmentsIn(folder: string): string[] {
  try {
    const children = readdirSync(folder).map((name) => join(folder, name));
    return children.filter(isPythonEnvironment).sort();
  } catch {
    return [];
  }
}

function interpretersIn(environment: string): string[] {
  const paths = isWindows ? ["Scripts/python.exe", "python.exe"] : ["bin/python", "bin/python3"];
  return paths.map((path) => join(environment, path));
}
