/** SQLite reads a closed WAL database only where it may create a log beside it. Elsewhere, a copy is read. */
import { accessSync, chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export function isWritable(database: string): boolean {
  try {
    for (const path of [database, dirname(database)]) accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** With its log, in a folder that only this user can read. */
export function scratchCopyOf(database: string): string {
  const copy = join(mkdtempSync(join(tmpdir(), "langgraph-copy-")), "copy.sqlite");
  try {
    for (const end of existsSync(`${database}-wal`) ? ["", "-wal"] : [""]) {
      copyFileSync(database + end, copy + end, constants.COPYFILE_FICLONE);
      chmodSync(copy + end, 0o600);
    }
  } catch (error) {
    removeCopy(copy);
    throw error;
  }
  return copy;
}

export function removeCopy(copy: string | undefined): void {
  if (copy) rmSync(dirname(copy), { recursive: true, force: true });
}
