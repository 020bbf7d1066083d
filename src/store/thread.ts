/** One thread's records, held in memory and written through to the store. */
import { LRUCache } from "lru-cache";
import type { Fields, Hash, Value } from "../protocol/values";
import { writeBlob, type BlobSink } from "../values/blobs";
import { storeErrors } from "./errors";
import { lockThread } from "./lock";
import type { CallRecord, CheckpointRecord, Execution, ThreadDetails, ThreadPosition, TurnRecord } from "./records";
import { channelsIn, recordsIn, type RowAddress } from "./rows";
import type { Store } from "./store";
import { turnIdOf } from "./turns";
import type { Values } from "./values";

const UNTRACKED_CHARACTERS = 20_000_000;

interface ThreadRow {
  key: number;
  name: string | null;
  preview: string;
  position: string;
  details: string;
}

export class Thread {
  /** Oldest first. */
  readonly checkpoints = new Map<string, CheckpointRecord>();
  readonly turns = new Map<string, TurnRecord>();
  readonly calls = new Map<string, CallRecord>();
  readonly values: Values;
  /** By the id that LangGraph knows a checkpoint under. They are never written, and the oldest make room. */
  readonly untracked = new LRUCache<string, Fields>({
    maxSize: UNTRACKED_CHARACTERS,
    sizeCalculation: (fields) => JSON.stringify(fields).length,
  });
  position: ThreadPosition = {};
  details: ThreadDetails = {};
  name?: string;
  /** The start of its first message. */
  preview = "";
  /** Its number in the store, which it gets with the first write. */
  key = 0;
  private readonly executions = new Map<string, Execution>();
  private readonly goes = new Map<string, Execution[]>();
  private readonly changedSteps = new Set<string>();
  private readonly turnIds = new Map<string, string | undefined>();
  private readonly unsaved = new Set<Execution>();
  private unlock?: () => void;
  private loadedVersion?: number;
  /** False after a load that failed half way. */
  private isWhole = false;

  constructor(
    readonly store: Store,
    readonly graph: string,
    readonly id: string,
  ) {
    this.values = store.values;
    this.refresh();
  }

  /** Reads what another process has written since. Of a thread that this one writes, that can only be the name. */
  refresh(): void {
    const version = this.store.database.prepare<{ data_version: number }>("PRAGMA data_version").get()!.data_version;
    if (version === this.loadedVersion && this.isWhole) return;
    if (this.isClaimed && this.isWhole) this.name = this.row()?.name ?? undefined;
    else this.load();
    this.loadedVersion = version;
  }

  get isClaimed(): boolean {
    return this.unlock !== undefined;
  }

  /** Makes this process the thread's writer until `release`. */
  claim(): void {
    if (this.unlock) return;
    const unlock = lockThread(this.store.folder, this.graph, this.id);
    try {
      this.refresh();
    } catch (error) {
      unlock();
      throw error;
    }
    this.unlock = unlock;
  }

  release(): void {
    this.unlock?.();
    this.unlock = undefined;
  }

  /** One transaction, for the methods below that change something. If it fails, memory goes back with the disk. */
  async write<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.claim();
    try {
      return await this.store.write(async () => {
        this.key ||= this.insertRow();
        const result = await work();
        this.saveExecutions();
        return result;
      });
    } catch (error) {
      try {
        this.load();
      } catch {
        // The first failure is the cause, and the next look at the thread loads it again.
      }
      throw error;
    }
  }

  turnOf(checkpointId: string | undefined): TurnRecord | undefined {
    return this.turns.get(this.turnIds.get(checkpointId ?? "") ?? "");
  }

  /** Every channel of a checkpoint, LangGraph's own too. */
  channelsOf({ id, namespace }: CheckpointRecord): Record<string, Hash> {
    return channelsIn(this.store.database, this.address(namespace, id));
  }

  checkpoint(id: string): CheckpointRecord {
    return this.found(this.checkpoints.get(id));
  }

  execution(id: string): Execution {
    return this.found(this.executions.get(id));
  }

  findExecution(id: string): Execution | undefined {
    return this.executions.get(id);
  }

  /** The step as the source had it at the last import. */
  lastImportOf(checkpointId: string): Execution | undefined {
    return this.executionsOf(checkpointId).findLast(({ sourceMark }) => sourceMark);
  }

  /** Oldest first. */
  executionsOf(checkpointId: string): readonly Execution[] {
    return this.goes.get(checkpointId) ?? [];
  }

  lastExecutionOf(checkpointId: string): Execution {
    return this.found(this.executionsOf(checkpointId).at(-1));
  }

  /** The checkpoints whose executions have been saved since the last call. */
  takeChangedSteps(): string[] {
    const ids = [...this.changedSteps];
    this.changedSteps.clear();
    return ids;
  }

  /** Of an execution's row in the saver. */
  address(namespace: string, checkpointId?: string): RowAddress {
    return { threadId: String(this.key), namespace, checkpointId };
  }

  readonly addBlob: BlobSink = (hash, text) => this.values.add(this.key, hash, text);

  readonly addValue = (value: Value): Hash => writeBlob(value, this.addBlob);

  addCheckpoint(record: CheckpointRecord): void {
    this.sql("INSERT INTO timeline (thread, record) VALUES (?, ?)", this.key, JSON.stringify(record));
    this.indexCheckpoint(record);
  }

  /** Adds the turn, or replaces its record. */
  putTurn(turn: TurnRecord): void {
    this.putRecord("turns", turn);
    this.turns.set(turn.id, turn);
  }

  addExecution(execution: Execution): void {
    this.index(execution);
    this.touch(execution);
  }

  /** Marks an execution that was changed in memory, for the transaction to save. */
  touch(execution: Execution): void {
    this.unsaved.add(execution);
  }

  addCall(call: CallRecord): void {
    this.sql("INSERT INTO calls (thread, id, record) VALUES (?, ?, ?)", this.key, call.id, JSON.stringify(call));
    this.calls.set(call.id, call);
  }

  setPosition(position: ThreadPosition): void {
    this.position = position;
    const now = new Date().toISOString();
    this.sql("UPDATE threads SET position = ?, updated_at = ? WHERE key = ?", JSON.stringify(position), now, this.key);
  }

  setDetails(details: ThreadDetails): void {
    this.details = { ...this.details, ...details };
    this.sql("UPDATE threads SET details = ? WHERE key = ?", JSON.stringify(this.details), this.key);
  }

  /** Only the first one stays. */
  setPreview(preview: string): void {
    this.preview ||= preview;
    this.sql("UPDATE threads SET preview = ? WHERE key = ? AND preview = ''", preview, this.key);
  }

  private sql(statement: string, ...parameters: (string | number)[]): number {
    return Number(this.store.database.prepare(statement).run(...parameters).lastInsertRowid);
  }

  private insertRow(): number {
    const now = new Date().toISOString();
    return this.sql("INSERT INTO threads (graph, id, updated_at) VALUES (?, ?, ?)", this.graph, this.id, now);
  }

  private saveExecutions(): void {
    for (const execution of this.unsaved) {
      this.putRecord("executions", execution);
      this.changedSteps.add(execution.checkpointId);
    }
    this.unsaved.clear();
  }

  private putRecord(table: string, record: { id: string }): void {
    this.sql(
      `INSERT INTO ${table} (thread, id, record) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record`,
      this.key,
      record.id,
      JSON.stringify(record),
    );
  }

  private indexCheckpoint(record: CheckpointRecord): void {
    this.checkpoints.set(record.id, record);
    this.turnIds.set(record.id, turnIdOf(record, this.turnIds));
  }

  private row(): ThreadRow | undefined {
    return this.store.database
      .prepare<ThreadRow>("SELECT * FROM threads WHERE graph = ? AND id = ?")
      .get(this.graph, this.id);
  }

  private index(execution: Execution): void {
    this.executions.set(execution.id, execution);
    const others = this.executionsOf(execution.checkpointId).filter(({ id }) => id !== execution.id);
    this.goes.set(execution.checkpointId, [...others, execution]);
  }

  /** An execution that is as on disk stays the same object, because a held run goes on writing to it. */
  private load(): void {
    const { database } = this.store;
    const records = <Stored>(table: string): Stored[] => recordsIn(database, table, this.key);
    const known = new Map(this.executions);
    this.isWhole = false;
    const { checkpoints, turns, turnIds, calls, executions, goes, unsaved } = this;
    for (const held of [checkpoints, turns, turnIds, calls, executions, goes, unsaved]) held.clear();
    // A savepoint makes the reads one snapshot, inside a transaction or outside.
    database.exec("SAVEPOINT reading");
    try {
      const row = this.row();
      this.key = row?.key ?? 0;
      this.name = row?.name ?? undefined;
      this.preview = row?.preview ?? "";
      this.position = JSON.parse(row?.position ?? "{}") as ThreadPosition;
      this.details = JSON.parse(row?.details ?? "{}") as ThreadDetails;
      for (const record of records<CheckpointRecord>("timeline")) this.indexCheckpoint(record);
      for (const turn of records<TurnRecord>("turns")) this.turns.set(turn.id, turn);
      for (const stored of records<Execution>("executions")) {
        const kept = known.get(stored.id);
        this.index(kept && JSON.stringify(kept) === JSON.stringify(stored) ? kept : stored);
      }
      for (const call of records<CallRecord>("calls")) this.calls.set(call.id, call);
      this.isWhole = true;
    } catch (error) {
      throw error instanceof SyntaxError ? storeErrors.damaged(database.file, error.message) : error;
    } finally {
      database.exec("RELEASE reading");
    }
  }

  private found<Record>(record: Record | undefined): Record {
    if (record === undefined) throw storeErrors.damaged(this.store.database.file, "a checkpoint is missing");
    return record;
  }
}
