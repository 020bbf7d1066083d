/**
 * What belongs to a graph rather than to one thread: its latest inputs, and the long-term store that the debugger
 * supplies to a graph that has none. A large one is kept among the values, under an owner in `thread_blobs` that is no thread.
 */
import { createHash } from "node:crypto";
import type { StoreItem } from "../protocol/runner/events";
import type { Hash, Json } from "../protocol/values";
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

/** Of an item by its address, and of an input by its column. An input is no part of its thread, which may have dropped some of it. */
function ownerOf(names: string[]): number {
  return -1 - createHash("sha256").update(JSON.stringify(names)).digest().readUIntBE(0, 6);
}

type InputRow = Record<"graph" | "input", string>;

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
    const column = this.columnOf(input, (text) => ownerOf([graph, text]));
    this.database.prepare("DELETE FROM inputs WHERE graph = ? AND input = ?").run(graph, column);
    this.database.prepare("INSERT INTO inputs (graph, thread, input) VALUES (?, ?, ?)").run(graph, thread, column);
    const older = `seq IN (SELECT seq FROM inputs WHERE graph = ? ORDER BY seq DESC LIMIT -1 OFFSET ${RECENT_INPUTS})`;
    this.removeInputs(older, graph);
  }

  removeInputsOf(thread: number | undefined): void {
    this.removeInputs("thread = ?", thread);
  }

  ownersOfInputs(thread: number): number[] {
    const rows = this.database.prepare<InputRow>("SELECT graph, input FROM inputs WHERE thread = ?").all(thread);
    return rows.map(({ graph, input }) => ownerOf([graph, input]));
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
    const owner = ownerOf(address);
    const released = this.release(owner);
    if (value === null) {
      this.database.prepare("DELETE FROM store_items WHERE graph = ? AND namespace = ? AND key = ?").run(...address);
    } else {
      this.database
        .prepare(
          `INSERT INTO store_items VALUES (?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET value = excluded.value, updated_at = excluded.updated_at`,
        )
        .run(
          ...address,
          this.columnOf(value, () => owner),
          timestamp(),
        );
    }
    this.removeUnused(released);
  }

  private removeInputs(condition: string, parameter: string | number | undefined): void {
    const removal = this.database.prepare<InputRow>(`DELETE FROM inputs WHERE ${condition} RETURNING graph, input`);
    for (const { graph, input } of removal.all(parameter)) this.removeUnused(this.release(ownerOf([graph, input])));
  }

  private release(owner: number): { blob: number }[] {
    return this.database
      .prepare<{ blob: number }>("DELETE FROM thread_blobs WHERE thread = ? RETURNING blob")
      .all(owner);
  }

  private removeUnused(released: { blob: number }[]): void {
    for (const { blob } of released) this.database.prepare(REMOVE_UNUSED_BLOB).run(blob);
  }

  private columnOf(json: Json, ownerFor: (column: string) => number): string {
    const text = JSON.stringify(json);
    if (text.length <= LONGEST_INLINE) return text;
    const blobs = new Map<Hash, string>();
    const column = STORED_APART + writeBlob(asValue(json), (hash, blob) => blobs.set(hash, blob));
    const owner = ownerFor(column);
    for (const [hash, blob] of blobs) this.values.add(owner, hash, blob);
    return column;
  }

  private jsonIn(column: string): Json {
    return column.startsWith(STORED_APART) ? this.values.shown(column.slice(1)) : (JSON.parse(column) as Json);
  }
}
