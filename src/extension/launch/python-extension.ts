/** Asks the Python extension, where it is installed, which interpreter the user has chosen. */
import * as vscode from "vscode";

/** The part of @vscode/python-extension's API that is used. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource: vscode.Uri): { path: string };
    resolveEnvironment(environment: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

async function pythonApi(): Promise<PythonApi | undefined> {
  return vscode.extensions.getExtension<PythonApi>("ms-python.python")?.activate();
}

/** An environment's path may be its folder rather than its interpreter. */
export async function interpreterOf(environment: { path: string }): Promise<string | undefined> {
  return (await (await pythonApi())?.environments.resolveEnvironment(environment))?.executable.uri?.fsPath;
}

/** Nothing where the extension has no choice to offer. */
export async function pythonExtensionInterpreter(cwd: string): Promise<string | undefined> {
  const active = (await pythonApi())?.environments.getActiveEnvironmentPath(vscode.Uri.file(cwd));
  return active && interpreterOf(active);
}
