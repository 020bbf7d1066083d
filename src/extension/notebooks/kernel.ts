/** Asks the Jupyter extension, where it is at work, which Python a notebook's kernel is. */
import * as vscode from "vscode";
import { isFile } from "../../project/files";
import { interpreterOf } from "../launch/python-extension";

/** The part of ms-toolsai.jupyter's API that is used. The path is an interpreter or an environment's folder. */
interface JupyterApi {
  getPythonEnvironment?(notebook: vscode.Uri): { path: string } | undefined;
}

/** Nothing if no kernel is chosen, or it is on another machine. */
export async function kernelInterpreter(notebook: vscode.Uri): Promise<string | undefined> {
  const jupyter = vscode.extensions.getExtension<JupyterApi | undefined>("ms-toolsai.jupyter");
  const environment = jupyter?.isActive ? jupyter.exports?.getPythonEnvironment?.(notebook) : undefined;
  if (!environment) return undefined;
  return isFile(environment.path) ? environment.path : interpreterOf(environment);
}
