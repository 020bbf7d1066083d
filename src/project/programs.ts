/** Finding programs on a PATH. */
import { delimiter, dirname } from "node:path";
import which from "which";
import { getVariable, setVariable } from "./environment";

export function onPath(name: string, env: NodeJS.ProcessEnv): string[] {
  return which.sync(name, { path: getVariable(env, "PATH") ?? "", all: true, nothrow: true })?.slice() ?? [];
}

/** Programs that the graph starts (`npx`, `python`) then come from the same installation as the graph's runtime. */
export function putFirstOnPath(executable: string, name: string, env: NodeJS.ProcessEnv): void {
  const folder = dirname(executable);
  const [first] = onPath(name, env);
  if (first && dirname(first) === folder) return;
  setVariable(env, "PATH", [folder, getVariable(env, "PATH")].filter(Boolean).join(delimiter));
}
