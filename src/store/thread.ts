/** One thread's records, held in memory and written through to the store. */
import type { Hash, Value } from "../protocol/values";
import { writeBlob, type BlobSink } from "../values/blobs";
import type { RowAddress } from "./checkpoints";
import { storeErrors } from "./errors";
import { lockThread } from "./lock";
import type { CallRecord, CheckpointRecord, Execution, ThreadDetails, ThreadPosition } from "./records";
import type { Store } from "./store";
import type { Values } from "./values";

interface ThreadRow {
  key: number;
  name: string | null;
  position: string;
  details: string;
}

export class Thread {
  /** Oldest first. */
  readonly checkpoints = new Map<string, CheckpointRecord>();
  readonly calls = new Map<string, CallRecord>();
  readonly values: Values;
  position: ThreadPosition = {};
  details: ThreadDetails = {};
  name?: string;
  /** Its number in the store, which it gets with the first write. */
  key = 0;
  private readonly executions = new Map<string, Execution>();
  private readonly lastExecutions = new Map<string, Execution>();
  private readonly unsaved = new Set<Execution>();
  private unlock?: () => void;
  private loadedVersion?: number;

  constructor(
    readonly store: Store,
    readonly graph: string,
    readonly id: string,
  ) {
    this.values = store.values;
    this.refresh();
  }

  /** Reads what another process has written since. A thread's writer has nothing to catch up with. */
  refresh(): void {
    if (this.unlock) return;
    const version = this.store.database.prepare<{ data_version: number }>("PRAGMA data_version").get()!.data_version;
    if (version !== this.loadedVersion) this.load();
    this.loadedVersion = version;
  }

  /** Makes this process the thread's writer until `release`. */
  claim(): void {
    if (this.unlock) return;
    const unlock = lockThread(this.store.folder, this.graph, this.id);
    this.refresh();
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
      this.load();
      throw error;
    }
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
    return [...this.executions.values()].findLast((each) => each.checkpointId === checkpointId && each.sourceMark);
  }

  lastExecutionOf(checkpointId: string): Execution {
    return this.found(this.lastExecutions.get(checkpointId));
  }

  /** Of an execution's row in the saver. */
  address(namespace: string, checkpointId?: string): RowAddress {
    return { threadId: String(this.key), namespace, checkpointId };
  }

  readonly addBlob: BlobSink = (hash, text) => this.values.add(this.key, hash, text);

  addValue(value: Value): Hash {
    return writeBlob(value, this.addBlob);
  }

  addCheckpoint(record: CheckpointRecord): void {
    this.sql("INSERT INTO timeline (thread, record) VALUES (?, ?)", this.key, JSON.stringify(record));
    this.checkpoints.set(record.id, record);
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
      this.sql(
        "INSERT INTO executions (thread, id, record) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record",
        this.key,
        execution.id,
        JSON.stringify(execution),
      );
    }
    this.unsaved.clear();
  }

  private index(execution: Execution): void {
    this.executions.set(execution.id, execution);
    this.lastExecutions.set(execution.checkpointId, execution);
  }

  private load(): void {
    const { database } = this.store;
    const records = <Record>(table: string): Record[] =>
      database
        .prepare<{ record: string }>(`SELECT record FROM ${table} WHERE thread = ? ORDER BY seq`)
        .all(this.key)
        .map(({ record }) => JSON.parse(record) as Record);
    for (const held of [this.checkpoints, this.calls, this.executions, this.lastExecutions, this.unsaved]) held.clear();
    // A savepoint makes the reads one snapshot, inside a transaction or outside.
    database.exec("SAVEPOINT reading");
    try {
      const row = database
        .prepare<ThreadRow>("SELECT * FROM threads WHERE graph = ? AND id = ?")
        .get(this.graph, this.id);
      this.key = row?.key ?? 0;
      this.name = row?.name ?? undefined;
      this.position = JSON.parse(row?.position ?? "{}") as ThreadPosition;
      this.details = JSON.parse(row?.details ?? "{}") as ThreadDetails;
      for (const record of records<CheckpointRecord>("timeline")) this.checkpoints.set(record.id, record);
      for (const execution of records<Execution>("executions")) this.index(execution);
      for (const call of records<CallRecord>("calls")) this.calls.set(call.id, call);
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
