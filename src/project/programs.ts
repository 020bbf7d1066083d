/** Finding programs on a PATH. */
import { delimiter, dirname } from "node:path";
import which from "which";
import { getVariable, setVariable } from "./environment";

export function onPath(name: string, env: NodeJS.ProcessEnv): string[] {
  return which.sync(name, { path: getVariable(env, "PATH") ?? "", all: true, nothrow: true })?.slice() ?? [];
}

/** Programs that the graph starts (`npx`, `python`) then come from its runtime's installation, as after activating it. */
export function addToPath(executable: string, env: NodeJS.ProcessEnv): void {
  const folders = getVariable(env, "PATH")?.split(delimiter) ?? [];
  if (!folders.includes(dirname(executable)))
    setVariable(env, "PATH", [dirname(executable), ...folders].join(delimiter));
}
