/** What a thread file's writer and its reader share. docs/thread-file.md describes the format. */
import { createHash } from "node:crypto";
import type { Hash, Json } from "../../protocol/values";
import { HASH_LENGTH } from "../../values/blobs";
import type { CheckpointRecord, Execution, TurnRecord } from "../records";
import { withSettings, withTaskData, withTurnData } from "../user-data";

export const FORMAT = "langgraph-debugger-thread";

/** The members of `thread` that the checksum is of, in its order. Each blob has its own hash. */
export const TEXTS = ["graph", "id", "name", "preview", "position", "details"] as const;
export const LISTS = ["turns", "checkpoints", "executions", "calls", "rows"] as const;

/** The hash of a text that comes in parts. */
export class Checksum {
  private readonly hash = createHash("sha256");

  add(part: string): void {
    this.hash.update(part);
  }

  /** Of format 2: a line with the member's name and one of its texts. */
  addLine(member: string, text: string): void {
    this.add(`${member} ${text}\n`);
  }

  end(): Hash {
    return this.hash.digest("base64url").slice(0, HASH_LENGTH);
  }
}

/** As in the store, a large answer or setting is among the blobs, however many records have it. */
export function userDataBy(convert: (json: Json) => Json): {
  turn: (turn: TurnRecord) => TurnRecord;
  checkpoint: (record: CheckpointRecord) => CheckpointRecord;
  execution: (execution: Execution) => Execution;
} {
  return {
    turn: (turn) => withTurnData(turn, convert),
    checkpoint: (record) =>
      record.changedSettings ? { ...record, changedSettings: withSettings(record.changedSettings, convert) } : record,
    execution: (execution) => ({ ...execution, tasks: execution.tasks.map((task) => withTaskData(task, convert)) }),
  };
}
