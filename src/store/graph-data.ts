/**
 * What belongs to a graph rather than to one thread: its latest inputs, and the long-term store that the debugger
 * supplies to a graph that has none. A large one is kept among the values, under an owner in `thread_blobs` that is no thread.
 */
import { createHash } from "node:crypto";
import type { StoreItem } from "../protocol/runner/events";
import type { Json } from "../protocol/values";
import { hashOf, writeBlob } from "../values/blobs";
import { asValue } from "../values/forms";
import { timestamp } from "./clock";
import type { Database } from "./database";
import { REMOVE_UNUSED_BLOB } from "./schema";
import type { Values } from "./values";

const RECENT_INPUTS = 10;
const LONGEST_INLINE = 2000;

/** Before a hash, in a column that otherwise has JSON. */
const STORED_APART = "#";

/** An input is not part of its thread's file: the graph may have dropped some of it, or kept it secret. */
export function ownerOfInputs(thread: number): number {
  return -thread;
}

/** Below those of all inputs. */
function ownerOfItem(address: string[]): number {
  return -(2 ** 48) - createHash("sha256").update(JSON.stringify(address)).digest().readUIntBE(0, 6);
}

export class GraphData {
  constructor(
    private readonly database: Database,
    private readonly values: Values,
  ) {}

  /** Newest first. */
  recentInputs(graph: string): { id: string; read(): Json }[] {
    return this.database
      .prepare<{ input: string }>("SELECT input FROM inputs WHERE graph = ? ORDER BY seq DESC")
      .all(graph)
      .map(({ input }) => ({ id: hashOf(input), read: () => this.jsonIn(input) }));
  }

  addInput(graph: string, thread: number, input: Json): void {
    const text = this.columnOf(input, ownerOfInputs(thread));
    this.database.prepare("DELETE FROM inputs WHERE graph = ? AND input = ?").run(graph, text);
    this.database.prepare("INSERT INTO inputs (graph, thread, input) VALUES (?, ?, ?)").run(graph, thread, text);
    this.database
      .prepare(
        "DELETE FROM inputs WHERE seq IN (SELECT seq FROM inputs WHERE graph = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)",
      )
      .run(graph, RECENT_INPUTS);
  }

  storeItems(graph: string): StoreItem[] {
    return this.database
      .prepare<Record<keyof StoreItem, string>>(
        "SELECT namespace, key, value, updated_at AS updatedAt FROM store_items WHERE graph = ? ORDER BY rowid",
      )
      .all(graph)
      .map((row) => ({ ...row, namespace: JSON.parse(row.namespace) as string[], value: this.jsonIn(row.value) }));
  }

  putStoreItem(graph: string, { namespace, key, value }: StoreItem): void {
    const address = [graph, JSON.stringify(namespace), key];
    const owner = ownerOfItem(address);
    const released = this.database
      .prepare<{ blob: number }>("DELETE FROM thread_blobs WHERE thread = ? RETURNING blob")
      .all(owner);
    if (value === null) {
      this.database.prepare("DELETE FROM store_items WHERE graph = ? AND namespace = ? AND key = ?").run(...address);
    } else {
      this.database
        .prepare(
          `INSERT INTO store_items VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET value = excluded.value, updated_at = excluded.updated_at`,
        )
        .run(...address, this.columnOf(value, owner), timestamp());
    }
    for (const { blob } of released) this.database.prepare(REMOVE_UNUSED_BLOB).run(blob);
  }

  private columnOf(json: Json, owner: number): string {
    const text = JSON.stringify(json);
    if (text.length <= LONGEST_INLINE) return text;
    return STORED_APART + writeBlob(asValue(json), (hash, blob) => this.values.add(owner, hash, blob));
  }

  private jsonIn(column: string): Json {
    return column.startsWith(STORED_APART) ? this.values.shown(column.slice(1)) : (JSON.parse(column) as Json);
  }
}
