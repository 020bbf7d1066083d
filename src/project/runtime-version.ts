/** Whether a runtime that has failed to start was the wrong one. A launch that goes well never asks. */
import type { UserError } from "../protocol/errors";
import { OLDEST_RUNTIMES } from "../protocol/versions";
import { errors } from "./errors";
import { isPython } from "./graph-place";
import { ask, nameOf } from "./programs";
import type { Project } from "./resolve";

export async function unfitRuntime({ runtime, file, cwd, env }: Project): Promise<UserError | undefined> {
  const { stdout, stderr } = await ask(runtime.executable, [...runtime.args, "--version"], { cwd, env });
  // Python 2 says it on standard error.
  const [, prefix, version] = /^(v|Python )(\d+\.\d+\.\d+)/m.exec(`${stdout}\n${stderr}`) ?? [];
  if (!version) return undefined;
  const language = prefix === "v" ? "Node" : "Python";
  const needed = isPython(file) ? "Python" : "Node";
  const oldest = OLDEST_RUNTIMES[needed];
  const fits = language === needed && version.localeCompare(oldest, "en", { numeric: true }) >= 0;
  return fits ? undefined : errors.unfitRuntime(nameOf(runtime), `${language} ${version}`, `${needed} ${oldest}`);
}
