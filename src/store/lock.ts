/** One writer per thread. The lock is the operating system's, through SQLite, so it ends with its process. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../values/blobs";
import { Database } from "./database";
import { explained, isBusy, storeErrors } from "./errors";

/** A session that was just stopped may take a moment to let go. */
const PATIENCE_MS = 500;

/** Returns what releases the lock. */
export function lockThread(folder: string, graph: string, id: string): () => void {
  const file = join(folder, "locks", Buffer.from(hashOf(JSON.stringify([graph, id])), "base64url").toString("hex"));
  let lock: Database | undefined;
  try {
    mkdirSync(join(folder, "locks"), { recursive: true });
    lock = new Database(file, { busyTimeoutMs: PATIENCE_MS });
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
    return lock.close.bind(lock);
  } catch (error) {
    lock?.close();
    throw isBusy(error) ? storeErrors.threadInUse(id) : explained(error, file);
  }
}
