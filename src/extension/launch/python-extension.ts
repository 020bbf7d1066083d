/** Asks the Python extension, where it is installed, which interpreter the user has chosen. */
import * as vscode from "vscode";
import { isPython, placeIn } from "../../project/graph-place";
import { graphNamedBy } from "./graphs";

/** The part of @vscode/python-extension's API that is used. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    resolveEnvironment(environment: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

/** Nothing for a graph in another language, or where the extension has no choice to offer. */
export async function pythonExtensionInterpreter(graph: string, cwd: string): Promise<string | undefined> {
  const extension = vscode.extensions.getExtension<PythonApi>("ms-python.python");
  if (!extension) return undefined;
  const target = placeIn(cwd, [], graph) ?? (await graphNamedBy(graph, cwd));
  if (!target || !(target.installedModule || isPython(target.file))) return undefined;
  const { environments } = await extension.activate();
  // The active path may be an environment's folder rather than its interpreter.
  const chosen = await environments.resolveEnvironment(environments.getActiveEnvironmentPath(vscode.Uri.file(cwd)));
  return chosen?.executable.uri?.fsPath;
}
