/** What a project's store takes on disk. It opens nothing, so the editor can ask at every stop. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { STORE_FILE } from "../protocol/names";

/** With SQLite's log. Nothing where there is no store, or none that can be seen. */
export function storeBytes(folder: string): number {
  const sizeOf = (name: string): number => {
    try {
      return statSync(join(folder, name)).size;
    } catch {
      return 0;
    }
  };
  return sizeOf(STORE_FILE) + sizeOf(`${STORE_FILE}-wal`);
}
