/** Says when the workspace's kept threads may have changed. */
import { type FSWatcher, watch } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { isInside } from "../../project/files";
import { KEPT_FOLDER } from "../../protocol/client/replay";
import { KEPT_FILES, type KeptFile } from "./kept-files";

export class KeptWatcher implements vscode.Disposable {
  private known: string[] = [];
  private folders: FSWatcher[] = [];
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly changed: () => void) {
    const files = vscode.workspace.createFileSystemWatcher(KEPT_FILES);
    // When a folder comes or goes, there is no event for the files in it.
    const arrivals = vscode.workspace.createFileSystemWatcher(
      `**/{${KEPT_FOLDER.split("/").join()}}`,
      false,
      true,
      true,
    );
    const deletions = vscode.workspace.createFileSystemWatcher("**", true, true, false);
    this.subscriptions = vscode.Disposable.from(
      files,
      arrivals,
      deletions,
      files.onDidCreate(changed),
      files.onDidChange(changed),
      arrivals.onDidCreate(changed),
      deletions.onDidDelete(({ fsPath }) => this.known.some((file) => isInside(fsPath, file)) && changed()),
      vscode.workspace.onDidChangeWorkspaceFolders(changed),
    );
  }

  /** On Linux, VS Code's watcher may never see into a folder that was made together with its parent. */
  follow(files: KeptFile[]): void {
    this.known = files.map(({ uri }) => uri.fsPath);
    if (process.platform !== "linux") return;
    const earlier = this.folders;
    this.folders = [...new Set(this.known.map((file) => path.dirname(file)))].flatMap((folder) => {
      try {
        return [watch(folder, this.changed).on("error", this.changed)];
      } catch {
        // It has gone since, or the system has no watches left, which VS Code reports itself.
        return [];
      }
    });
    for (const folder of earlier) folder.close();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.follow([]);
  }
}
