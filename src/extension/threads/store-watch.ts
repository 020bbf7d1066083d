/** Finds the workspace's stores, and notices what other processes write to them, such as `record` in a terminal. */
import path from "node:path";
import * as vscode from "vscode";
import { statsOf } from "../../project/files";
import { DEFAULT_STORAGE, STORE_FILE } from "../../protocol/names";
import { storeAt, type Store } from "./thread-stores";

const STORE_FILES = `**/${DEFAULT_STORAGE}/${STORE_FILE}`;
const POLL_MS = 1000;

function storeOf({ fsPath }: vscode.Uri): Store {
  return storeAt(path.dirname(path.dirname(fsPath)), DEFAULT_STORAGE);
}

export async function findStores(): Promise<Store[]> {
  return (await vscode.workspace.findFiles(STORE_FILES, "**/node_modules/**")).map(storeOf);
}

export function onDidCreateStore(listener: (store: Store) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(STORE_FILES, false, true, true);
  return vscode.Disposable.from(
    watcher.onDidCreate((uri) => listener(storeOf(uri))),
    watcher,
  );
}

/** It changes with each write. A reader leaves an empty log for a moment, which is why file events would not do. */
export function stampOfStore({ storage }: Store): string {
  const files = [STORE_FILE, `${STORE_FILE}-wal`].map((name) => statsOf(path.join(storage, name)));
  return files.map((stats) => (stats?.size ? `${stats.size} ${stats.mtimeNs}` : "")).join();
}

/** One look at a time, so a slow one makes them rarer. */
export function keepLooking(look: () => Promise<void>): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const lookSoon = (): void => {
    // The view shows a failure when it asks for its rows.
    timer = setTimeout(() => void look().then(again, again), POLL_MS);
  };
  const again = (): void => timer && lookSoon();
  lookSoon();
  return new vscode.Disposable(() => (timer = void clearTimeout(timer)));
}
