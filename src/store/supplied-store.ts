/**
 * The long-term store that the debugger supplies to a graph without one, and every write to it. An item's value is that
 * of its newest write that stands. `store_items` has those values, so that a run starts without reading the history.
 */
import { grouped } from "../protocol/grouped";
import type { StoreItem } from "../protocol/runner/events";
import { timestamp } from "./clock";
import type { Database } from "./database";
import { ownerOf, type OwnedJson } from "./owned-json";

/** The writer of what is older than the history, or has outlived its thread. */
const NO_THREAD = 0;
const DELETED = "null";
const AT_ADDRESS = "(graph, namespace, key) = (?, ?, ?)";

export interface Writer {
  thread: number;
  /** The task that wrote, and its go. */
  taskId?: string;
  executionId?: string;
  /** In their place: the checkpoint of the user's edit. */
  editId?: string;
}

/** `namespace` and `value` are as in their columns. */
type ItemRow = Record<"namespace" | "key" | "value" | "updatedAt", string>;

export interface StoreWrite extends ItemRow, Writer {
  seq: number;
  graph: string;
  /** When it was taken back, when it was restored, and so on. */
  reversals: string[];
}

type WriteRow = ItemRow & Record<"seq" | "thread", number> & Record<"graph" | "record", string>;

export function stands({ reversals }: StoreWrite): boolean {
  return reversals.length % 2 === 0;
}

export function stoodAt({ updatedAt, reversals }: StoreWrite, time: string): boolean {
  return updatedAt <= time && reversals.filter((at) => at <= time).length % 2 === 0;
}

const addressOf = ({ namespace, key }: ItemRow): string => namespace + key;

const ownerOfWrite = (graph: string, { namespace, key, updatedAt }: Omit<ItemRow, "value">): number =>
  ownerOf([graph, namespace, key, updatedAt]);

export class SuppliedStore {
  constructor(
    private readonly database: Database,
    private readonly json: OwnedJson,
  ) {}

  /** In the order in which they were made. */
  items(graph: string): StoreItem[] {
    return this.rows("graph = ?", graph).map((row) => this.itemOf(row));
  }

  /** What it would hold if just the chosen writes stood. */
  itemsWith(graph: string, isChosen: (write: StoreWrite) => boolean): StoreItem[] {
    return [...this.rowsWith(graph, isChosen).values()].map((row) => this.itemOf(row));
  }

  /** Oldest first. */
  writesOf(thread: number): StoreWrite[] {
    return thread === NO_THREAD ? [] : this.writes("thread = ?", thread);
  }

  /** What the thread's writes of these times wrote, whether they stand or not. */
  writtenAt(thread: number, times: string[]): StoreItem[] {
    const condition = "thread = ? AND written_at IN (SELECT value FROM json_each(?))";
    return this.writes(condition, thread, JSON.stringify(times)).map((write) => this.itemOf(write));
  }

  /** A `null` value deletes the item. One that is not `standing` yet changes nothing until it is reversed. */
  write(graph: string, item: StoreItem, writer: Writer = { thread: NO_THREAD }, standing = true): void {
    const address = [graph, JSON.stringify(item.namespace), item.key];
    const written = { ...item, updatedAt: item.updatedAt ?? timestamp() };
    if (!this.database.prepare(`SELECT 1 FROM store_writes WHERE ${AT_ADDRESS}`).get(...address)) {
      // Nothing could take it back.
      if (writer.thread === NO_THREAD) return this.setItem(graph, written);
      const [older] = this.rows(AT_ADDRESS, ...address);
      if (older) this.addWrite(graph, this.itemOf(older), { thread: NO_THREAD }, true);
    }
    this.addWrite(graph, written, writer, standing);
    if (standing) this.setItem(graph, written);
  }

  /** Takes back those that stand, and restores the others. */
  reverse(graph: string, writes: StoreWrite[]): void {
    if (writes.length === 0) return;
    const now = timestamp();
    const update = this.database.prepare(
      "UPDATE store_writes SET record = json_insert(record, '$.reversals[#]', ?) WHERE seq = ?",
    );
    for (const { seq } of writes) update.run(now, seq);
    const rows = this.rowsWith(graph, stands);
    for (const [address, write] of new Map(writes.map((each) => [addressOf(each), each])))
      this.setItem(graph, this.itemOf(rows.get(address) ?? { ...write, value: DELETED }));
    // A search goes by this order, in which a restored item has its old place.
    const moveToEnd = this.database.prepare(
      `UPDATE store_items SET rowid = (SELECT max(rowid) + 1 FROM store_items) WHERE ${AT_ADDRESS}`,
    );
    for (const { namespace, key } of rows.values()) moveToEnd.run(graph, namespace, key);
  }

  /** Items keep their values. Of the thread's writes, just those stay to which another thread's rewind may go back. */
  forgetThread(thread: number | undefined): void {
    for (const own of grouped(this.writesOf(thread ?? NO_THREAD), addressOf).values()) {
      const { graph, namespace, key } = own[0]!;
      const all = this.writes(AT_ADDRESS, graph, namespace, key);
      const ownerless = all.filter((write) => write.thread === thread || write.thread === NO_THREAD);
      const kept = ownerless.length < all.length ? ownerless.findLast(stands) : undefined;
      for (const write of ownerless.filter((each) => each !== kept)) {
        this.database.prepare("DELETE FROM store_writes WHERE seq = ?").run(write.seq);
        this.json.release(ownerOfWrite(graph, write));
      }
      this.database.prepare("UPDATE store_writes SET thread = ? WHERE seq = ?").run(NO_THREAD, kept?.seq);
    }
  }

  private rows(condition: string, ...parameters: string[]): ItemRow[] {
    return this.database
      .prepare<ItemRow>(
        `SELECT namespace, key, value, updated_at AS updatedAt FROM store_items WHERE ${condition} ORDER BY rowid`,
      )
      .all(...parameters);
  }

  private rowsWith(graph: string, isChosen: (write: StoreWrite) => boolean): Map<string, ItemRow> {
    const writes = this.writes("graph = ?", graph);
    const written = new Set(writes.map(addressOf));
    const withoutHistory = this.rows("graph = ?", graph)
      .filter((row) => !written.has(addressOf(row)))
      .map((row): StoreWrite => ({ ...row, seq: 0, graph, thread: NO_THREAD, reversals: [] }));
    const rows = new Map<string, ItemRow>();
    for (const write of [...withoutHistory, ...writes].filter(isChosen)) {
      if (write.value === DELETED) rows.delete(addressOf(write));
      else rows.set(addressOf(write), write);
    }
    return rows;
  }

  private writes(condition: string, ...parameters: (string | number)[]): StoreWrite[] {
    return this.database
      .prepare<WriteRow>(
        `SELECT seq, graph, namespace, key, value, written_at AS updatedAt, thread, record FROM store_writes
         WHERE ${condition} ORDER BY seq`,
      )
      .all(...parameters)
      .map(({ record, ...row }) => ({ ...row, ...(JSON.parse(record) as Pick<StoreWrite, "reversals">) }));
  }

  private addWrite(graph: string, item: Required<StoreItem>, { thread, ...writer }: Writer, standing: boolean): void {
    const { key, updatedAt } = item;
    const namespace = JSON.stringify(item.namespace);
    const value = this.json.columnOf(item.value, () => ownerOfWrite(graph, { namespace, key, updatedAt }));
    const record = JSON.stringify({ ...writer, reversals: standing ? [] : [updatedAt] });
    this.database
      .prepare("INSERT INTO store_writes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")
      .run(graph, namespace, key, value, updatedAt, thread, record);
  }

  private setItem(graph: string, { namespace, key, value, updatedAt }: Required<StoreItem>): void {
    const address = [graph, JSON.stringify(namespace), key];
    const owner = ownerOf(address);
    const remove = this.database.prepare(`DELETE FROM store_items WHERE ${AT_ADDRESS}`);
    const put = this.database.prepare(
      `INSERT INTO store_items VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET value = excluded.value, updated_at = excluded.updated_at`,
    );
    const column = (): string => this.json.columnOf(value, () => owner);
    this.json.release(owner, () =>
      value === null ? remove.run(...address) : put.run(...address, column(), updatedAt),
    );
  }

  private itemOf({ namespace, key, value, updatedAt }: ItemRow): Required<StoreItem> {
    return { namespace: JSON.parse(namespace) as string[], key, value: this.json.jsonIn(value), updatedAt };
  }
}
