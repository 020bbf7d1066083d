/** From format 1 to 2, for the store and the thread file alike: turns become records, and an undo says what it restores. */
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../protocol/errors";
import { START } from "../protocol/names";
import type { WireCheckpoint } from "../protocol/runner/events";
import type { Hash } from "../protocol/values";
import type { Database } from "./database";
import type { CheckpointRecord, Execution, TurnRecord } from "./records";
import { recordsIn, timelineIn } from "./rows";
import { turnIdOf } from "./turns";

interface Format1Thread {
  checkpoints: CheckpointRecord[];
  executions: Execution[];
  /** The `__start__` channel of a root checkpoint. */
  inputAt(checkpointId: string): Hash | undefined;
}

/** `undos` are new forms of some of the checkpoints. */
export function migrateThread(thread: Format1Thread): { turns: TurnRecord[]; undos: CheckpointRecord[] } {
  const checkpoints = new Map(thread.checkpoints.map((record) => [record.id, record]));
  const turns = new Map<string, TurnRecord>();
  const turnIds = new Map<string, string | undefined>();
  for (const record of thread.checkpoints) {
    const { id } = record;
    turnIds.set(id, turnIdOf(record, turnIds));
    if (turnIds.get(id) === id) turns.set(id, { id, input: thread.inputAt(id), answers: [] });
  }
  for (const { checkpoint, ...answer } of answersIn(thread.executions, checkpoints)) {
    turns.get(turnIds.get(checkpoint.id) ?? "")?.answers.push(answer);
  }
  const undos = thread.checkpoints.flatMap((record) => {
    const restored = checkpoints.get(checkpoints.get(record.parentId ?? "")?.parentId ?? "");
    const isUndo = record.source === "update" && record.summary.startsWith("undo ");
    return isUndo && isDeepStrictEqual(restored?.state, record.state) ? { ...record, restores: restored?.id } : [];
  });
  return { turns: [...turns.values()], undos };
}

type Answer = TurnRecord["answers"][number] & { checkpoint: CheckpointRecord };

/** Each go at a step has a copy of the answers of the go before it, so what a task has beyond those is new. */
function answersIn(executions: Execution[], checkpoints: Map<string, CheckpointRecord>): Answer[] {
  const answers: Answer[] = [];
  const previous = new Map<string, Execution>();
  for (const execution of executions) {
    const checkpoint = checkpoints.get(execution.checkpointId);
    if (!checkpoint) continue;
    const step = checkpoint.seedId ?? checkpoint.id;
    for (const { id, name, answered = [] } of execution.tasks) {
      const had = previous.get(step)?.tasks.find((task) => task.id === id)?.answered ?? [];
      const node = [...checkpoint.graphPath, name].join("/");
      for (const value of answered.slice(had.length)) {
        // The tasks around a subgraph got its answers too, just before it.
        const passedOn = answers.findLastIndex(
          (outer) => node.startsWith(`${outer.node}/`) && isDeepStrictEqual(outer.value, value),
        );
        if (passedOn >= 0) answers[passedOn]!.node = node;
        else answers.push({ checkpoint, executionId: execution.id, node, value });
      }
    }
    previous.set(step, execution);
  }
  return answers;
}

/** Runs inside the transaction that sets the format. */
export function migrateStore(database: Database): void {
  for (const { key } of database.prepare<{ key: number }>("SELECT key FROM threads").all()) {
    const { turns, undos } = migratedRows(database, key);
    for (const turn of turns) {
      database
        .prepare("INSERT INTO turns (thread, id, record) VALUES (?, ?, ?)")
        .run(key, turn.id, JSON.stringify(turn));
    }
    for (const undo of undos) {
      database
        .prepare("UPDATE timeline SET record = ? WHERE thread = ? AND record ->> 'id' = ?")
        .run(JSON.stringify(undo), key, undo.id);
    }
  }
}

function migratedRows(database: Database, key: number): ReturnType<typeof migrateThread> {
  try {
    return migrateThread({
      checkpoints: timelineIn(database, key),
      executions: recordsIn<Execution>(database, "executions", key).map(([, execution]) => execution),
      inputAt: (checkpointId) => {
        const row = database
          .prepare<{ checkpoint: Uint8Array }>(
            "SELECT checkpoint FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = '' AND checkpoint_id = ?",
          )
          .get(String(key), checkpointId);
        return row && (JSON.parse(Buffer.from(row.checkpoint).toString()) as WireCheckpoint).channel_values[START];
      },
    });
  } catch (error) {
    // One damaged thread must not shut the user out of the others. Opening it names the damage.
    if (!(error instanceof UserError)) return { turns: [], undos: [] };
    throw error;
  }
}
