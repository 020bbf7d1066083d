/** Asks where to save a file. */
import path from "node:path";
import * as vscode from "vscode";

/** `name` may be a graph's or a thread's, and so hold what no file name can. */
export async function askWhereToSave(folder: string, name: string, title: string): Promise<vscode.Uri | undefined> {
  const defaultUri = vscode.Uri.file(path.join(folder, name.replace(/[<>:"/\\|?*\p{C}]/gu, "_")));
  return vscode.window.showSaveDialog({ defaultUri, title });
}
