/** One thread's records, held in memory and written through to the store. */
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import type { Fields, Hash, Value } from "../protocol/values";
import { writeBlob, type BlobSink } from "../values/blobs";
import { Calls, type PackedCall } from "./calls";
import type { RowAddress } from "./checkpoints";
import { storeErrors } from "./errors";
import { ExecutionRows, type Part } from "./executions";
import { lockThread } from "./lock";
import type { CallRecord, CheckpointRecord, Execution, ThreadDetails, ThreadPosition, TurnRecord } from "./records";
import { recordsIn, timelineIn } from "./rows";
import type { Store } from "./store";
import { Timeline, type PackedCheckpoint } from "./timeline";
import { turnIdOf } from "./turns";
import { userDataIn, withTurnData } from "./user-data";
import type { Values } from "./values";

const UNTRACKED_CHARACTERS = 20_000_000;

interface ThreadRow {
  key: number;
  name: string | null;
  preview: string;
  position: string;
  details: string;
}

export function newThreadId(): string {
  return randomUUID().slice(0, 8);
}

export class Thread {
  private readonly userData = userDataIn(
    (value) => this.addValue(value),
    (hash) => this.values.shown(hash),
  );
  private readonly timeline = new Timeline(this.userData);
  private readonly callRows = new Calls();
  /** Oldest first. */
  readonly checkpoints: ReadonlyMap<string, CheckpointRecord> = this.timeline.records;
  readonly turns = new Map<string, TurnRecord>();
  readonly calls: ReadonlyMap<string, CallRecord> = this.callRows.records;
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
  private readonly executionRows: ExecutionRows;
  /** Each is written once, at the end of its transaction. */
  private readonly unsaved = new Set<"position" | "details">();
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
    this.executionRows = new ExecutionRows(store.database, this.checkpoints, this.userData);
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
  async write<Result>(work: () => Result | Promise<Result>, beforeWaiting?: () => Promise<void>): Promise<Result> {
    this.claim();
    try {
      return await this.store.write(async () => {
        this.key ||= this.insertRow();
        const result = await work();
        this.save();
        return result;
      }, beforeWaiting);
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

  /** Every channel of a checkpoint, LangGraph's own too. What it returns is shared: do not change it. */
  channelsOf({ id, namespace }: CheckpointRecord): Record<string, Hash> {
    return this.store.checkpoints.channelsAt(this.address(namespace, id));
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
  allExecutions(): Execution[] {
    return [...this.executions.values()];
  }

  /** Oldest first. */
  executionsOf(checkpointId: string): readonly Execution[] {
    return this.goes.get(checkpointId) ?? [];
  }

  lastExecutionOf(checkpointId: string): Execution {
    return this.found(this.executionsOf(checkpointId).at(-1));
  }

  /** All but the oldest `start`. */
  callsFrom(start: number): CallRecord[] {
    return this.callRows.inOrder.slice(start);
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
    const text = JSON.stringify(this.timeline.pack(record));
    this.sql("INSERT INTO timeline (thread, record) VALUES (?, ?)", this.key, text);
    this.noteTurn(record);
  }

  /** Adds the turn, or replaces its record. */
  putTurn(turn: TurnRecord): void {
    this.sql(
      "INSERT INTO turns (thread, id, record) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record",
      this.key,
      turn.id,
      JSON.stringify(withTurnData(turn, this.userData.keep)),
    );
    this.turns.set(turn.id, turn);
  }

  addExecution(execution: Execution): void {
    this.index(execution);
    this.touch(execution);
  }

  /** Marks an execution that was changed in memory, for the transaction to save. With `part`, nothing else in it was. */
  touch(execution: Execution, part?: Part): void {
    this.executionRows.touch(execution, part);
  }

  addCall(call: CallRecord): void {
    const text = JSON.stringify(this.callRows.pack(call));
    this.sql("INSERT INTO calls (thread, id, record) VALUES (?, ?, ?)", this.key, call.id, text);
  }

  setPosition(position: ThreadPosition): void {
    this.position = position;
    this.unsaved.add("position");
  }

  setDetails(details: ThreadDetails): void {
    this.details = { ...this.details, ...details };
    this.unsaved.add("details");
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

  private save(): void {
    const { key, unsaved, position, details } = this;
    for (const { checkpointId } of this.executionRows.save(key)) this.changedSteps.add(checkpointId);
    if (unsaved.delete("position")) {
      const now = new Date().toISOString();
      this.sql("UPDATE threads SET position = ?, updated_at = ? WHERE key = ?", JSON.stringify(position), now, key);
    }
    if (unsaved.delete("details"))
      this.sql("UPDATE threads SET details = ? WHERE key = ?", JSON.stringify(details), key);
  }

  private noteTurn(record: CheckpointRecord): void {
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
    const known = new Map(this.executions);
    this.isWhole = false;
    const { timeline, turns, turnIds, callRows, executions, goes, unsaved } = this;
    for (const held of [timeline, turns, turnIds, callRows, executions, goes, unsaved, this.executionRows])
      held.clear();
    // A savepoint makes the reads one snapshot, inside a transaction or outside.
    database.exec("SAVEPOINT reading");
    try {
      const row = this.row();
      this.key = row?.key ?? 0;
      this.name = row?.name ?? undefined;
      this.preview = row?.preview ?? "";
      this.position = JSON.parse(row?.position ?? "{}") as ThreadPosition;
      this.details = JSON.parse(row?.details ?? "{}") as ThreadDetails;
      for (const packed of timelineIn<PackedCheckpoint>(database, this.key)) this.noteTurn(timeline.unpack(packed));
      for (const [id, turn] of recordsIn<TurnRecord>(database, "turns", this.key))
        turns.set(id, withTurnData(turn, this.userData.restore));
      for (const stored of this.executionRows.load(this.key)) {
        const kept = known.get(stored.id);
        this.index(kept && isDeepStrictEqual(asStored(kept), asStored(stored)) ? kept : stored);
      }
      for (const [id, packed] of recordsIn<PackedCall>(database, "calls", this.key)) callRows.unpack(id, packed);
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

/** Without its members that are `undefined`. */
function asStored(execution: Execution): unknown {
  return JSON.parse(JSON.stringify(execution));
}
