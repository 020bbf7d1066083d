/** One writer per thread. The lock is the operating system's, through SQLite, so it ends with its process. */
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../values/blobs";
import { Database } from "./database";
import { explained, isBusy, storeErrors } from "./errors";

/** A session that was just stopped may take a moment to let go. */
const PATIENCE_MS = 500;

/** Returns what releases the lock. */
export function lockThread(folder: string, graph: string, id: string): () => void {
  const file = join(folder, "locks", Buffer.from(hashOf(JSON.stringify([graph, id])), "base64url").toString("hex"));
  try {
    mkdirSync(join(folder, "locks"), { recursive: true });
    for (;;) {
      const release = lockFile(file, PATIENCE_MS);
      if (release) return release;
    }
  } catch (error) {
    throw isBusy(error) ? storeErrors.threadInUse(id) : explained(error, file);
  }
}

/** Removes the files of processes that were killed. */
export function sweepLocks(folder: string): void {
  const locks = join(folder, "locks");
  // The folder may be the user's own.
  const names = existsSync(locks) ? readdirSync(locks).filter((name) => /^[0-9a-f]{32}$/.test(name)) : [];
  for (const name of names) {
    try {
      lockFile(join(locks, name), 0)?.();
    } catch {
      // It is in use.
    }
  }
}

/** Nothing if the file was made or replaced meanwhile: a lock on one that its holder has removed shuts nobody out. */
function lockFile(file: string, busyTimeoutMs: number): (() => void) | undefined {
  const before = identityOf(file);
  const lock = new Database(file, { busyTimeoutMs });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (isBusy(error) || before === undefined || identityOf(file) === before) throw error;
    return undefined;
  }
  if (before === undefined || identityOf(file) !== before) return void lock.close();
  return () => {
    // Windows removes no file that is open, here or in a process that waits for it. Elsewhere it must go while it is held.
    const steps = [(): void => remove(file), (): void => lock.close()];
    for (const step of process.platform === "win32" ? steps.reverse() : steps) step();
  };
}

function identityOf(file: string): bigint | undefined {
  return statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;
}

function remove(file: string): void {
  try {
    rmSync(file);
  } catch {
    // Whoever has it open removes it in turn.
  }
}
