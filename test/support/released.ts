/** A store that the first release wrote. Every later version must open it: never write the fixture again. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { scratchFolder } from "./dap";
import { FIXTURES } from "./language";

export function releasedStore(): string {
  const storage = scratchFolder();
  cpSync(join(FIXTURES, "store-format-1"), storage, { recursive: true });
  return storage;
}

/** Every row of a store, by table. */
export function tablesOf(storage: string): Record<string, Record<string, unknown>[]> {
  const database = new Sqlite(join(storage, "store.sqlite"));
  const names = database.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const tables = names.map((name) => [name, database.prepare(`SELECT * FROM ${name} ORDER BY 1, 2`).all()]);
  database.close();
  return Object.fromEntries(tables);
}
