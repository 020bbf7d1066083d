/** The store's folder and file: opening it, transactions and its log. */
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { ThreadSummary } from "../protocol/client/threads";
import { STORE_FILE } from "../protocol/names";
import { Checkpoints } from "./checkpoints";
import { Database, type OpenOptions } from "./database";
import { explained } from "./errors";
import { GraphData } from "./graph-data";
import { sweepLocks } from "./lock";
import { OwnedJson } from "./owned-json";
import { isWritable, removeCopy, scratchCopyOf } from "./read-only";
import { ensureSchema, NO_GRAPH } from "./schema";
import { SuppliedStore } from "./supplied-store";
import { Values } from "./values";

const SMALL_LOG_BYTES = 512 * 1024;
const LOG_PAGES = 500;

export class Store {
  readonly database: Database;
  readonly checkpoints: Checkpoints;
  readonly values: Values;
  readonly graphData: GraphData;
  readonly supplied: SuppliedStore;
  private readonly oneAtATime = pLimit(1);
  private isWriting = false;
  private isReadOnly = false;
  private copy?: string;

  constructor(readonly folder: string) {
    const file = join(folder, STORE_FILE);
    let database: Database | undefined;
    try {
      if (!existsSync(file)) createPrivately(folder, file);
      database = isWritable(file) ? open(file) : this.openToRead(file);
      ensureSchema(database);
      this.checkpoints = new Checkpoints(database);
      // With a write-ahead log, this survives the death of any process. A power cut may lose the last steps.
      database.pragma("synchronous = NORMAL");
      // The log is written back at this size, and one that a large value has stretched shrinks again.
      database.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
      database.pragma(`journal_size_limit = ${2 * LOG_PAGES * 4096}`);
      // A page that is split would keep copies of its rows, which deleting their thread cannot reach.
      database.pragma("secure_delete = FAST");
    } catch (error) {
      database?.close();
      removeCopy(this.copy);
      throw explained(error, file);
    }
    this.database = database;
    this.values = new Values(database);
    const json = new OwnedJson(database, this.values);
    this.graphData = new GraphData(database, json);
    this.supplied = new SuppliedStore(database, json);
  }

  /**
   * One transaction, after those asked for earlier. `work` may wait for the saver, and for nothing slower.
   * `beforeWaiting` is called if another process is writing, as the wait for that blocks this one.
   */
  write<Result>(work: () => Result | Promise<Result>, beforeWaiting?: () => Promise<void>): Promise<Result> {
    return this.oneAtATime(async () => {
      this.isWriting = true;
      try {
        const hasBegun = beforeWaiting && this.beginAtOnce();
        if (hasBegun === false) await beforeWaiting!();
        if (!hasBegun) this.database.prepare("BEGIN IMMEDIATE").run();
        const result = await work();
        this.database.prepare("COMMIT").run();
        return result;
      } catch (error) {
        this.rollBack();
        this.checkpoints.forgetRecent();
        throw error;
      } finally {
        this.isWriting = false;
      }
    });
  }

  /** Newest first. */
  threads(graph?: string): ThreadSummary[] {
    return this.database
      .prepare<
        Omit<ThreadSummary, "name" | "importedFrom" | "isFromApplication"> &
          Record<"name" | "importedFrom" | "isFromApplication", string | null>
      >(
        `SELECT graph, id, name, preview, updated_at AS updatedAt, details ->> 'importedFrom' AS importedFrom,
           details ->> 'isFromApplication' AS isFromApplication,
           (SELECT count(*) FROM timeline WHERE thread = key) AS checkpoints
         FROM threads WHERE graph = coalesce(?, graph) AND graph != ? AND checkpoints > 0 ORDER BY updated_at DESC`,
      )
      .all(graph, NO_GRAPH)
      .map((row) => ({
        ...row,
        name: row.name ?? undefined,
        importedFrom: row.importedFrom ?? undefined,
        isFromApplication: row.isFromApplication ? true : undefined,
      }));
  }

  /**
   * For when a run stands still, or has ended. It gives back the space of the write-ahead log, which holds pages that the
   * store's file gets too. That waits for the disk, so between two steps a small log is left alone.
   */
  emptyLog(isBetweenSteps: boolean): void {
    if (this.isWriting || this.isReadOnly) return;
    const { database } = this;
    const logSize = statSync(`${database.file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    if (logSize <= (isBetweenSteps ? SMALL_LOG_BYTES : 0)) return;
    try {
      database.waitingAtMost(0, () => database.pragma("wal_checkpoint(TRUNCATE)"));
    } catch {
      // The disk is full, say. The log still has every step.
    }
  }

  close(): Promise<void> {
    return this.oneAtATime(() => {
      this.database.close();
      removeCopy(this.copy);
      if (!this.isReadOnly) sweepLocks(this.folder);
    });
  }

  /** Each write is then refused. */
  private openToRead(file: string): Database {
    this.isReadOnly = true;
    // Its owner has it open, and so has brought it up to date. A copy could be torn.
    if (existsSync(`${file}-wal`) && existsSync(`${file}-shm`)) {
      const inPlace = open(file, { readOnly: true });
      try {
        ensureSchema(inPlace);
        return inPlace;
      } catch {
        // An older version has left its log behind.
        inPlace.close();
      }
    }
    const copy = (this.copy = scratchCopyOf(file));
    const migrated = open(file, { copy });
    try {
      ensureSchema(migrated);
      new Checkpoints(migrated);
    } finally {
      migrated.close();
    }
    return open(file, { copy, readOnly: true });
  }

  private beginAtOnce(): boolean {
    try {
      this.database.waitingAtMost(0, () => this.database.prepare("BEGIN IMMEDIATE").run());
      return true;
    } catch {
      // If it is not just busy, the next try names the cause.
      return false;
    }
  }

  private rollBack(): void {
    try {
      this.database.exec("ROLLBACK");
    } catch {
      // After some faults, such as a full disk, SQLite has already rolled back.
    }
  }
}

export async function inStore<Result>(
  folder: string,
  work: (store: Store) => Result | Promise<Result>,
): Promise<Result> {
  const store = new Store(folder);
  try {
    return await work(store);
  } catch (error) {
    throw explained(error, store.database.file);
  } finally {
    await store.close();
  }
}

function open(file: string, options: OpenOptions = {}): Database {
  return new Database(file, { ...options, explain: (error) => explained(error, file) });
}

/** SQLite gives its log the file's own permissions. */
function createPrivately(folder: string, file: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A folder that has other files is the user's, and git must go on seeing them.
  if (readdirSync(folder).length === 0) writeFileSync(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
  closeSync(openSync(file, "a", 0o600));
}
