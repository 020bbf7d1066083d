/** The values that an edit would add. They can be read like stored ones, and reach the store only with the edit. */
import type { Hash, Value } from "../../protocol/values";
import type { PendingTask } from "../../store/records";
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

export interface Change {
  /** New values by channel. Nothing empties the channel. */
  channels: Record<string, Hash | undefined>;
  /** The pending tasks, where they are not as before. */
  tasks?: PendingTask[];
  forced?: boolean;
  restores?: string;
  summary?: string;
}

/** Works out a change of the scene's checkpoint. It writes to the draft alone. */
export type Edit = (scene: Scene, draft: Draft, target: Target) => Change | Promise<Change>;
