/** Asks the project's Python where a module of an installed package is. */
import { errors } from "./errors";
import { isPython } from "./graph-place";
import { ask, nameOf, type Program } from "./programs";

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
  python: Program & { args: string[] },
  options: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<string> {
  // As input, since no argument of a batch file can have a line break.
  const question = { ...options, input: FIND_MODULE };
  const { stdout, stderr, failure } = await ask(python.executable, [...python.args, "-", module], question);
  const answer = /^(?:".*"|null)$/.exec(stdout.trim().split("\n").at(-1)!)?.[0];
  if (!answer) throw errors.moduleNotSought(module, nameOf(python), stderr.trim() || (failure ?? "it gave no answer"));
  const file = JSON.parse(answer) as string | null;
  if (!file || !isPython(file)) throw errors.noModule(module, nameOf(python));
  return file;
}
