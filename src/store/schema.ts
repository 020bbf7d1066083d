/** The store's tables. `checkpoints` and `writes` are `SqliteSaver`'s. docs/store.md describes them. */
import type { Database } from "./database";
import { storeErrors } from "./errors";
import { migrateStore } from "./migration";

export const FORMAT_VERSION = 2;

/** "LGDB" */
export const APPLICATION_ID = 0x4c474442;

/** The tables that have a `record` of a `thread` in each row. */
export const RECORD_TABLES = ["turns", "timeline", "executions", "amendments", "calls"];

/** The graph of a thread that is being imported or deleted. It is not listed. */
export const NO_GRAPH = "";

/** By its key, once an owner has let go of it. */
export const REMOVE_UNUSED_BLOB =
  "DELETE FROM blobs WHERE key = ? AND NOT EXISTS (SELECT 1 FROM thread_blobs WHERE blob = key)";

const FORMAT_1_TABLES = `
CREATE TABLE threads (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  graph TEXT NOT NULL,
  id TEXT NOT NULL,
  name TEXT,
  preview TEXT NOT NULL DEFAULT '',
  updated_at TEXT NOT NULL,
  position TEXT NOT NULL DEFAULT '{}',
  details TEXT NOT NULL DEFAULT '{}',
  UNIQUE (graph, id)
);
CREATE TABLE timeline (seq INTEGER PRIMARY KEY, thread INTEGER NOT NULL, record TEXT NOT NULL);
CREATE INDEX timeline_of_thread ON timeline (thread);
CREATE TABLE executions (
  seq INTEGER PRIMARY KEY, thread INTEGER NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (thread, id)
);
CREATE TABLE calls (seq INTEGER PRIMARY KEY, thread INTEGER NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX calls_of_thread ON calls (thread);
CREATE TABLE blobs (key INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
CREATE TABLE thread_blobs (thread INTEGER NOT NULL, blob INTEGER NOT NULL, PRIMARY KEY (thread, blob)) WITHOUT ROWID;
CREATE TABLE inputs (seq INTEGER PRIMARY KEY, graph TEXT NOT NULL, thread INTEGER NOT NULL, input TEXT NOT NULL);
CREATE TABLE store_items (
  graph TEXT NOT NULL, namespace TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, updated_at TEXT NOT NULL,
  PRIMARY KEY (graph, namespace, key)
);
PRAGMA application_id = ${APPLICATION_ID};
`;

const FORMAT_2_TABLES = `
  CREATE TABLE turns (
    seq INTEGER PRIMARY KEY, thread INTEGER NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (thread, id)
  );
  CREATE TABLE amendments (seq INTEGER PRIMARY KEY, thread INTEGER NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL);
  CREATE INDEX amendments_of_execution ON amendments (thread, id);
  CREATE INDEX threads_of_blob ON thread_blobs (blob);
`;

/** As `SqliteSaver` would make it, but without a rowid: its key is most of a row, and an index would repeat it. */
const WRITES_TABLE = `
  CREATE TABLE IF NOT EXISTS writes (
    thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL DEFAULT '', checkpoint_id TEXT NOT NULL, task_id TEXT NOT NULL,
    idx INTEGER NOT NULL, channel TEXT NOT NULL, type TEXT, value BLOB,
    PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx)
  ) WITHOUT ROWID;
`;

/** A store of format 2 may lack it. */
const STORE_WRITES_TABLE = `
  CREATE TABLE IF NOT EXISTS store_writes (
    seq INTEGER PRIMARY KEY, graph TEXT NOT NULL, namespace TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
    written_at TEXT NOT NULL, thread INTEGER NOT NULL, record TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS store_writes_of_item ON store_writes (graph, namespace, key);
  CREATE INDEX IF NOT EXISTS store_writes_of_thread ON store_writes (thread);
`;

/** Zero for a blank file. Only reads, so that a file that is refused stays as it was. */
function formatOf(database: Database): number {
  const { application, version, tables } = database
    .prepare<{ application: number; version: number; tables: number }>(
      `SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .get()!;
  if (tables === 0 && version === 0) return 0;
  if (version > FORMAT_VERSION) throw storeErrors.newer(database.file, version);
  if (application !== APPLICATION_ID) throw storeErrors.damaged(database.file, "it is another program's database");
  return version;
}

/** In one transaction, so that a process which is killed on the way leaves the old format, whole. */
export function ensureSchema(database: Database): void {
  const found = formatOf(database);
  if (found === FORMAT_VERSION) return database.exec(STORE_WRITES_TABLE);
  if (found === 0) database.pragma("auto_vacuum = INCREMENTAL");
  database.exec("BEGIN IMMEDIATE");
  // Another process may have been quicker.
  const format = formatOf(database);
  if (format < 1) database.exec(FORMAT_1_TABLES);
  if (format < 2) database.exec(FORMAT_2_TABLES + WRITES_TABLE + STORE_WRITES_TABLE);
  if (format === 1) migrateStore(database);
  database.pragma(`user_version = ${FORMAT_VERSION}`);
  database.exec("COMMIT");
}
