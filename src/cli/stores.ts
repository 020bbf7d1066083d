/** Opens the store that `--cwd` and `--storage` name, for the `threads` commands. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { STORE_FILE } from "../protocol/names";
import { inStore, type Store } from "../store/store";

export interface StoreOptions {
  cwd: string;
  storage: string;
}

export function folderOf({ cwd, storage }: StoreOptions): string {
  return resolve(cwd, storage);
}

export function hasStore(options: StoreOptions): boolean {
  return existsSync(join(folderOf(options), STORE_FILE));
}

export function withStore<Result>(
  options: StoreOptions,
  work: (store: Store) => Result | Promise<Result>,
): Promise<Result> {
  return inStore(folderOf(options), work);
}
