/** A database that LangGraph's official SQLite savers write. Those of both languages have the same two tables. */
import { existsSync, realpathSync } from "node:fs";
import { WRITES_IDX_MAP } from "@langchain/langgraph-checkpoint";
import type { SavedRow } from "../protocol/runner/app-threads";
import type { JsonObject } from "../protocol/values";
import { writesByTask } from "../values/writes";
import { Database } from "./database";
import { isWritable, removeCopy, scratchCopyOf } from "./read-only";
import { APPLICATION_ID } from "./schema";

export type Language = "JavaScript" | "Python";
type Bytes = Uint8Array | string | null;

const BATCH_CHARACTERS = 8_000_000;
const PLACE = ["thread_id", "checkpoint_ns", "checkpoint_id"];
const COLUMNS = {
  checkpoints: [...PLACE, "parent_checkpoint_id", "type", "checkpoint", "metadata"],
  writes: [...PLACE, "task_id", "idx", "channel", "type", "value"],
};

/** Before August 2024 there were no subgraphs' checkpoints, all was JSON, and JavaScript kept no writes. */
const FIRST_TABLES = [
  { parent: "parent_ts", id: "thread_ts" },
  { parent: "parent_id", id: "checkpoint_id" },
];

/** All that is done with one is a single transaction, as the application may be writing too. */
export class SaverFile {
  private readonly database: Database;
  private copy?: string;
  /** It can only be read. */
  readonly hasFirstTables: boolean;

  constructor(path: string, mode: "read" | "write") {
    this.database = mode === "read" ? this.openToRead(realpathSync(path)) : new Database(path);
    try {
      this.hasFirstTables = this.viewFirstTables();
      if (mode === "read") this.database.pragma("query_only = ON");
      this.database.exec(mode === "read" ? "BEGIN" : "BEGIN IMMEDIATE");
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** A read-only connection to a closed WAL database creates a log beside it, and cannot remove that again. */
  private openToRead(path: string): Database {
    if (existsSync(`${path}-wal`) || existsSync(`${path}-journal`)) return new Database(path, { readOnly: true });
    if (isWritable(path)) return new Database(path);
    this.copy = scratchCopyOf(path);
    return new Database(this.copy, { readOnly: true });
  }

  /** Temporary views hide those tables behind today's, and are not written to the file. */
  private viewFirstTables(): boolean {
    const present = this.columnsOf("checkpoints");
    const first = FIRST_TABLES.find(({ id, parent }) =>
      ["thread_id", "checkpoint", id, parent].every((column) => present.includes(column)),
    );
    if (!first) return false;
    const place = `rowid, thread_id, '' AS checkpoint_ns, ${first.id} AS checkpoint_id, 'json' AS type`;
    const metadata = present.includes("metadata") ? "metadata" : "NULL AS metadata";
    const writes =
      this.columnsOf("writes").length > 0
        ? "task_id, idx, channel, value FROM main.writes"
        : "'' AS task_id, 0 AS idx, '' AS channel, '' AS value FROM main.checkpoints WHERE FALSE";
    this.database.exec(`
      CREATE TEMP VIEW checkpoints AS
        SELECT ${place}, ${first.parent} AS parent_checkpoint_id, checkpoint, ${metadata} FROM main.checkpoints;
      CREATE TEMP VIEW writes AS SELECT ${place}, ${writes}`);
    return true;
  }

  /** Why it is no such database, if it is not. */
  misfit(): string | undefined {
    const { application_id } = this.database.prepare<{ application_id: number }>("PRAGMA application_id").get()!;
    if (application_id === APPLICATION_ID) return "it is the debugger's own store";
    for (const [table, columns] of Object.entries(COLUMNS)) {
      const present = this.columnsOf(table);
      if (present.length === 0) return `it has no table "${table}"`;
      const missing = columns.find((column) => !present.includes(column));
      if (missing) return `its table "${table}" has no column "${missing}"`;
    }
    return undefined;
  }

  /** Python writes msgpack. Its JSON of 2024 has a space after each colon, and texts for versions. */
  writer(): Language | undefined {
    const types = this.database
      .prepare<{ type: string | null }>("SELECT type FROM checkpoints LIMIT 20")
      .all()
      .map(({ type }) => type ?? "json");
    if (types.some((type) => /^(msgpack|pickle)/.test(type))) return "Python";
    const json = this.database
      .prepare<{ text: string }>(
        "SELECT CAST(checkpoint AS TEXT) AS text FROM checkpoints WHERE coalesce(type, 'json') = 'json' LIMIT 1",
      )
      .get();
    return json && (/^\{"\w+": |"channel_versions":\{"[^"]*":"/.test(json.text) ? "Python" : "JavaScript");
  }

  /** Newest first. */
  threads(): { id: string; newestId: string; checkpoints: number }[] {
    return this.database
      .prepare<{ id: string; newestId: string; checkpoints: number }>(
        `SELECT thread_id AS id, max(checkpoint_id) AS newestId, count(*) AS checkpoints
         FROM checkpoints GROUP BY thread_id ORDER BY newestId DESC`,
      )
      .all();
  }

  /** It changes with any write to the thread: the savers replace a row by inserting another. */
  stamp(threadId: string): string {
    const of = (table: string): unknown =>
      this.database.prepare(`SELECT count(*), max(rowid) FROM ${table} WHERE thread_id = ?`).get(threadId);
    return JSON.stringify(Object.keys(COLUMNS).map(of));
  }

  /** Oldest first, in batches: each checkpoint holds the whole state, so a long thread is hundreds of megabytes. */
  *rows(threadId: string): Generator<SavedRow[]> {
    const places = this.database
      .prepare<{ namespace: string; id: string }>(
        "SELECT checkpoint_ns AS namespace, checkpoint_id AS id FROM checkpoints WHERE thread_id = ? ORDER BY id",
      )
      .all(threadId);
    const writeOrder = `${this.columnsOf("writes").includes("task_path") ? "task_path, " : ""}task_id, idx`;
    let batch: SavedRow[] = [];
    let size = 0;
    for (const { namespace, id } of places) {
      const row = this.row(threadId, namespace, id, writeOrder);
      batch.push(row);
      size += row.writes.reduce((sum, [, , [, value]]) => sum + value.length, row.checkpoint[1].length);
      if (size < BATCH_CHARACTERS) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  /** Only inserts, so no row is ever replaced. */
  commit(threadId: string, rows: SavedRow[], taskPaths: Record<string, string>): void {
    const hasTaskPaths = this.columnsOf("writes").includes("task_path");
    const columns = { ...COLUMNS, writes: [...COLUMNS.writes, ...(hasTaskPaths ? ["task_path"] : [])] };
    const insert = (table: keyof typeof COLUMNS, ...values: (string | number | Uint8Array | undefined)[]): unknown =>
      this.database
        .prepare(`INSERT INTO ${table} (${columns[table]}) VALUES (${values.map(() => "?")})`)
        .run(...values);
    for (const { namespace, id, parentId, checkpoint, metadata, writes } of rows) {
      const place = [threadId, namespace, id];
      const state = Buffer.from(checkpoint[1], "base64");
      insert("checkpoints", ...place, parentId, checkpoint[0], state, Buffer.from(JSON.stringify(metadata)));
      for (const [taskId, ofTask] of writesByTask(writes)) {
        ofTask.forEach(([channel, [type, value]], index) =>
          insert(
            "writes",
            ...place,
            taskId,
            WRITES_IDX_MAP[channel] ?? index,
            channel,
            type,
            Buffer.from(value, "base64"),
            ...(hasTaskPaths ? [taskPaths[taskId]] : []),
          ),
        );
      }
    }
    this.database.exec("COMMIT");
  }

  close(): void {
    this.database.close();
    removeCopy(this.copy);
  }

  private columnsOf(table: string): string[] {
    const columns = this.database.prepare<{ name: string }>("SELECT name FROM pragma_table_info(?)").all(table);
    return columns.map(({ name }) => name);
  }

  /** Not through `SqliteSaver`, which would set up its tables and casts pending writes to text. */
  private row(threadId: string, namespace: string, id: string, writeOrder: string): SavedRow {
    const where = `WHERE ${PLACE.map((column) => `${column} = ?`).join(" AND ")}`;
    const { parent_checkpoint_id, type, checkpoint, metadata } = this.database
      .prepare<{ parent_checkpoint_id: string | null; type: string | null; checkpoint: Bytes; metadata: Bytes }>(
        `SELECT * FROM checkpoints ${where}`,
      )
      .get(threadId, namespace, id)!;
    const writes = this.database
      .prepare<{ task_id: string; channel: string; type: string | null; value: Bytes }>(
        `SELECT * FROM writes ${where} ORDER BY ${writeOrder}`,
      )
      .all(threadId, namespace, id);
    return {
      namespace,
      id,
      parentId: parent_checkpoint_id ?? undefined,
      checkpoint: serialised(type, checkpoint),
      metadata: JSON.parse(Buffer.from(metadata ?? "{}").toString()) as JsonObject,
      writes: writes.map((write) => [write.task_id, write.channel, serialised(write.type, write.value)]),
    };
  }
}

function serialised(type: string | null, bytes: Bytes): [string, string] {
  return [type ?? "json", Buffer.from(bytes ?? "").toString("base64")];
}
