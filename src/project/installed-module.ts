/** Asks the project's Python where a module of an installed package is. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { errors } from "./errors";
import { isPython } from "./graph-place";

/** `find_spec` would import the parent packages, which may build the graph or run it. */
const FIND_MODULE = `
import json, sys
name, folders, spec = "", None, None
for part in sys.argv[1].split("."):
    name = (name + "." + part).lstrip(".")
    spec = next(filter(None, (finder.find_spec(name, folders) for finder in sys.meta_path)), None)
    if spec is None:
        break
    sys.modules.setdefault(name, type(sys)(name)).__path__ = folders = list(spec.submodule_search_locations or [])
print("\\n" + json.dumps(spec and spec.origin))
`;

export async function installedModule(
  module: string,
  python: { executable: string; args: string[] },
  options: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<string> {
  const args = [...python.args, "-c", FIND_MODULE, module];
  const file = await promisify(execFile)(python.executable, args, { ...options, windowsHide: true }).then(
    ({ stdout }) => JSON.parse(stdout.trim().split("\n").at(-1)!) as string | null,
    (error: { stderr?: string; message: string }) => {
      throw errors.moduleNotSought(module, python.executable, error.stderr?.trim() || error.message);
    },
  );
  if (!file || !isPython(file)) throw errors.noModule(module, python.executable);
  return file;
}
