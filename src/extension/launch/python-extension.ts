/** Asks the Python extension, where it is installed, which interpreter is active. */
import { PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

type Environments = PythonExtension["environments"];

/** Nothing where that extension is missing or does not start: a graph runs without it. */
async function interpreter(pathIn: (environments: Environments) => string): Promise<string | undefined> {
  try {
    const { environments } = await PythonExtension.api();
    return (await environments.resolveEnvironment(pathIn(environments)))?.executable.uri?.fsPath;
  } catch {
    return undefined;
  }
}

/** An environment's path may be its folder rather than its interpreter. */
export function interpreterOf(environment: { path: string }): Promise<string | undefined> {
  return interpreter(() => environment.path);
}

/** The user's choice, or else one that the extension has picked. It does not say which. */
export function activeInterpreter(file: string): Promise<string | undefined> {
  return interpreter((environments) => environments.getActiveEnvironmentPath(vscode.Uri.file(file)).path);
}
