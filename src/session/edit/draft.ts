/** The values that an edit would add. They can be read like stored ones, and reach the store only with the edit. */
import type { StoreItem } from "../../protocol/runner/events";
import type { Hash, Value } from "../../protocol/values";
import type { ChangedSettings, Execution, PendingTask, TaskRecord } from "../../store/records";
import type { Values } from "../../store/values";
import { writeBlob, type BlobSink } from "../../values/blobs";
import type { Scene } from "../scene";
import type { Target } from "../targets/target";

export class Draft {
  readonly blobs = new Map<Hash, string>();
  readonly values: Values;

  constructor(stored: Values) {
    this.values = stored.with(this.blobs);
  }

  readonly addBlob: BlobSink = (hash, text) => void this.blobs.set(hash, text);

  addValue(value: Value): Hash {
    return writeBlob(value, this.addBlob);
  }
}

/** What a task has done so far, and the execution that has its writes. */
export interface Progress {
  task: TaskRecord;
  execution: Execution;
}

export interface PlannedTask extends PendingTask {
  /** Without it, the task starts afresh. */
  was?: Progress;
}

export interface Change {
  /** New values by channel. Nothing empties the channel. */
  channels: Record<string, Hash | undefined>;
  /** The pending tasks, where they are not as before. */
  tasks?: PlannedTask[];
  forced?: boolean;
  routed?: boolean;
  /** The step has this one's error and approval again. */
  like?: Execution;
  restores?: string;
  changedSettings?: ChangedSettings;
  /** For the supplied long-term store. */
  storeItem?: StoreItem;
  summary?: string;
  /** What changes with it in the graph around this subgraph. */
  outer?: Change;
}

/** Works out a change of the scene's checkpoint. It writes to the draft alone. */
export type Edit = (
  scene: Scene,
  draft: Draft,
  target: Target,
  tell: (text: string) => void,
) => Change | Promise<Change>;
