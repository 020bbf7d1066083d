/**
 * The rows of a thread's executions. Each is a patch of what its checkpoint says already. A large one, such as a step of
 * a thousand tasks, is not written again for each change: it gets amendments, until those are as large as it is.
 */
import type { Database } from "./database";
import { patched, patchOf, type Patch } from "./patches";
import type { CheckpointRecord, Execution, TaskRecord } from "./records";
import { recordsIn } from "./rows";
import { withTaskData, type UserData } from "./user-data";

/** A part of an execution that is new or has changed: a task, one more call of a task, or a subgraph's namespace. */
export type Part = { task: TaskRecord; callId?: string } | { namespace: string };

interface Amendment {
  tasks: TaskRecord[];
  calls: [taskId: string, callId: string][];
  inner: [namespace: string, entry: NonNullable<Execution["inner"]>[string]][];
}

/** Format 1 has whole records. */
type Packed = Execution | [Patch];

const LARGE_CHARACTERS = 2000;

export class ExecutionRows {
  private readonly unsaved = new Map<Execution, Part[] | "whole">();
  /** Of the large ones that this process has written: the characters that amendments may still take. */
  private readonly room = new Map<string, number>();
  private readonly amended = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly checkpoints: ReadonlyMap<string, CheckpointRecord>,
    private readonly userData: UserData,
  ) {}

  touch(execution: Execution, part?: Part): void {
    const parts = this.unsaved.get(execution) ?? [];
    if (!part || parts === "whole" || !this.room.has(execution.id)) return void this.unsaved.set(execution, "whole");
    parts.push(part);
    this.unsaved.set(execution, parts);
  }

  /** Gives the executions that had changed. */
  save(thread: number): Execution[] {
    for (const [execution, parts] of this.unsaved) {
      if (parts === "whole" || !this.amend(thread, execution, parts)) this.write(thread, execution);
    }
    const saved = [...this.unsaved.keys()];
    this.unsaved.clear();
    return saved;
  }

  clear(): void {
    for (const held of [this.unsaved, this.room, this.amended]) held.clear();
  }

  /** Oldest first. */
  load(thread: number): Execution[] {
    const executions = new Map<string, Execution>();
    for (const [id, packed] of recordsIn<Packed>(this.database, "executions", thread)) {
      executions.set(id, Array.isArray(packed) ? this.unpacked(id, packed[0]) : packed);
    }
    const tasksOf = new Map<string, Map<string, TaskRecord>>();
    for (const [id, { tasks, calls, inner }] of recordsIn<Amendment>(this.database, "amendments", thread)) {
      const execution = executions.get(id);
      if (!execution) throw new SyntaxError(`execution ${id} is missing`);
      const byId = tasksOf.get(id) ?? new Map(execution.tasks.map((task) => [task.id, task]));
      tasksOf.set(id, byId);
      for (const task of tasks) byId.set(task.id, withTaskData(task, this.userData.restore));
      for (const [taskId, callId] of calls) if (byId.has(taskId)) (byId.get(taskId)!.calls ??= []).push(callId);
      for (const [namespace, entry] of inner) (execution.inner ??= {})[namespace] = entry;
    }
    for (const [id, byId] of tasksOf) {
      executions.get(id)!.tasks = [...byId.values()];
      this.amended.add(id);
    }
    return [...executions.values()];
  }

  private write(thread: number, execution: Execution): void {
    const { id, checkpointId, tasks, ...rest } = execution;
    const stored = { id, checkpointId, tasks: tasks.map((task) => withTaskData(task, this.userData.keep)), ...rest };
    const text = JSON.stringify([patchOf(this.baseOf(id, checkpointId), stored)]);
    this.database
      .prepare(
        "INSERT INTO executions (thread, id, record) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record",
      )
      .run(thread, id, text);
    if (this.amended.delete(id))
      this.database.prepare("DELETE FROM amendments WHERE thread = ? AND id = ?").run(thread, id);
    if (text.length > LARGE_CHARACTERS) this.room.set(id, text.length);
    else this.room.delete(id);
  }

  /** False where there is no room for it. */
  private amend(thread: number, { id, inner }: Execution, parts: Part[]): boolean {
    const tasks = new Set(parts.flatMap((part) => ("task" in part && part.callId === undefined ? part.task : [])));
    const namespaces = new Set(parts.flatMap((part) => ("namespace" in part ? part.namespace : [])));
    const amendment: Amendment = {
      tasks: [...tasks].map((task) => withTaskData(task, this.userData.keep)),
      calls: parts.flatMap((part) =>
        "task" in part && !tasks.has(part.task) ? [[part.task.id, part.callId!] satisfies [string, string]] : [],
      ),
      inner: [...namespaces].map((namespace) => [namespace, inner![namespace]!]),
    };
    const text = JSON.stringify(amendment);
    const room = this.room.get(id)! - text.length;
    if (room < 0) return false;
    this.database.prepare("INSERT INTO amendments (thread, id, record) VALUES (?, ?, ?)").run(thread, id, text);
    this.room.set(id, room);
    this.amended.add(id);
    return true;
  }

  private unpacked(id: string, patch: Patch): Execution {
    const { checkpointId = id } = patch;
    const execution = patched(this.baseOf(id, String(checkpointId)), patch);
    execution.tasks = execution.tasks.map((task) => withTaskData(task, this.userData.restore));
    return execution;
  }

  /** Most tasks are done at their first attempt. */
  private baseOf(id: string, checkpointId: string): Execution {
    const tasks = this.checkpoints.get(checkpointId)?.tasks ?? [];
    return { id, checkpointId: id, tasks: tasks.map((task) => ({ ...task, status: "done", attempts: 1 })) };
  }
}
