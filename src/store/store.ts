/** The store's folder and file: opening it, transactions, and what belongs to a graph rather than to one thread. */
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { ThreadSummary } from "../protocol/client/views";
import type { StoreItem } from "../protocol/runner/events";
import type { Json } from "../protocol/values";
import { Checkpoints } from "./checkpoints";
import { Database } from "./database";
import { explained } from "./errors";
import { Glimpses } from "./glimpses";
import { sweepLocks } from "./lock";
import { ensureSchema } from "./schema";
import { Values } from "./values";

export const STORE_FILE = "store.sqlite";
const RECENT_INPUTS = 10;

export class Store {
  readonly database: Database;
  readonly checkpoints: Checkpoints;
  readonly values: Values;
  readonly glimpses: Glimpses;
  private readonly oneAtATime = pLimit(1);

  constructor(readonly folder: string) {
    const file = join(folder, STORE_FILE);
    let database: Database | undefined;
    try {
      if (!existsSync(file)) createPrivately(folder, file);
      database = new Database(file, { explain: (error) => explained(error, file) });
      ensureSchema(database);
      this.checkpoints = new Checkpoints(database);
      // With a write-ahead log, this survives the death of any process. A power cut may lose the last steps.
      database.pragma("synchronous = NORMAL");
      // A page that is split would keep copies of its rows, which deleting their thread cannot reach.
      database.pragma("secure_delete = FAST");
    } catch (error) {
      database?.close();
      throw explained(error, file);
    }
    this.database = database;
    this.values = new Values(database);
    this.glimpses = new Glimpses(database);
  }

  /** One transaction, after those asked for earlier. `work` may wait for the saver, and for nothing slower. */
  write<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.oneAtATime(async () => {
      try {
        this.database.prepare("BEGIN IMMEDIATE").run();
        const result = await work();
        this.database.prepare("COMMIT").run();
        return result;
      } catch (error) {
        this.rollBack();
        throw error;
      }
    });
  }

  /** Newest first. */
  threads(graph?: string): ThreadSummary[] {
    return this.database
      .prepare<Omit<ThreadSummary, "name" | "importedFrom"> & Record<"name" | "importedFrom", string | null>>(
        `SELECT graph, id, name, preview, updated_at AS updatedAt, details ->> 'importedFrom' AS importedFrom,
           (SELECT count(*) FROM timeline WHERE thread = key) AS checkpoints
         FROM threads WHERE graph = coalesce(?, graph) AND checkpoints > 0 ORDER BY updated_at DESC`,
      )
      .all(graph)
      .map((row) => ({ ...row, name: row.name ?? undefined, importedFrom: row.importedFrom ?? undefined }));
  }

  recentInputs(graph: string): Json[] {
    return this.database
      .prepare<{ input: string }>("SELECT input FROM inputs WHERE graph = ? ORDER BY seq DESC")
      .all(graph)
      .map(({ input }) => JSON.parse(input) as Json);
  }

  addInput(graph: string, thread: number, input: Json): void {
    const text = JSON.stringify(input);
    this.database.prepare("DELETE FROM inputs WHERE graph = ? AND input = ?").run(graph, text);
    this.database.prepare("INSERT INTO inputs (graph, thread, input) VALUES (?, ?, ?)").run(graph, thread, text);
    this.database
      .prepare(
        "DELETE FROM inputs WHERE seq IN (SELECT seq FROM inputs WHERE graph = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)",
      )
      .run(graph, RECENT_INPUTS);
  }

  /** The long-term store that the debugger supplies to a graph that has none. */
  storeItems(graph: string): StoreItem[] {
    return this.database
      .prepare<Record<keyof StoreItem, string>>(
        "SELECT namespace, key, value, updated_at AS updatedAt FROM store_items WHERE graph = ? ORDER BY rowid",
      )
      .all(graph)
      .map((row) => ({
        ...row,
        namespace: JSON.parse(row.namespace) as string[],
        value: JSON.parse(row.value) as Json,
      }));
  }

  putStoreItem(graph: string, { namespace, key, value }: StoreItem): void {
    const address = [graph, JSON.stringify(namespace), key];
    if (value === null) {
      this.database.prepare("DELETE FROM store_items WHERE graph = ? AND namespace = ? AND key = ?").run(...address);
      return;
    }
    this.database
      .prepare(
        `INSERT INTO store_items VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET value = excluded.value, updated_at = excluded.updated_at`,
      )
      .run(...address, JSON.stringify(value), new Date().toISOString());
  }

  close(): Promise<void> {
    return this.oneAtATime(() => {
      this.database.close();
      sweepLocks(this.folder);
    });
  }

  private rollBack(): void {
    try {
      this.database.exec("ROLLBACK");
    } catch {
      // After some faults, such as a full disk, SQLite has already rolled back.
    }
  }
}

/** SQLite gives its log the file's own permissions. */
function createPrivately(folder: string, file: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A folder that has other files is the user's, and git must go on seeing them.
  if (readdirSync(folder).length === 0) writeFileSync(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
  closeSync(openSync(file, "a", 0o600));
}
