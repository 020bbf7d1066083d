/** A thread file's blobs, between reading it and storing them. They may not fit in memory. */
import { messageOf } from "../../protocol/errors";
import type { Hash } from "../../protocol/values";
import { Database } from "../database";
import { threadErrors } from "./errors";

export class Spool {
  /** SQLite puts a database without a name on disk only once it is large, and removes it however the process ends. */
  private readonly database = new Database("", { explain: (error) => threadErrors.noRoom(messageOf(error)) });

  constructor() {
    this.database.exec("PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE blobs (hash TEXT UNIQUE, text TEXT)");
  }

  add(hash: Hash, text: string): void {
    this.database.prepare("INSERT OR REPLACE INTO blobs VALUES (?, ?)").run(hash, text);
  }

  text(hash: Hash): string | undefined {
    return this.database.prepare<{ text: string }>("SELECT text FROM blobs WHERE hash = ?").get(hash)?.text;
  }

  /** In the file's order. */
  hashes(): Hash[] {
    const rows = this.database.prepare<{ hash: Hash }>("SELECT hash FROM blobs ORDER BY rowid").all();
    return rows.map(({ hash }) => hash);
  }

  close(): void {
    this.database.close();
  }
}
