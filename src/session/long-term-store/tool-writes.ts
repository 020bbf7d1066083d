/**
 * A tool whose result is reused does not run, and the rewind has taken back what it wrote to the supplied store. So those
 * writes are made again with the result. They are all that its task and that task's subgraphs wrote since the tool before.
 */
import type { StoreItem } from "../../protocol/runner/events";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { enclosingTasks, type LiveTask } from "../run/loop";
import { addressOf } from "./seen";

export class ToolWrites {
  /** By task id: the times of the writes that no call has yet, and their items' addresses. */
  private readonly unclaimed = new Map<string, Map<string, string>>();

  constructor(private readonly thread: Thread) {}

  note(live: LiveTask, item: StoreItem, writtenAt: string): void {
    for (const { task } of [...enclosingTasks(live.loop), live]) {
      const writes = this.unclaimed.get(task.id) ?? new Map<string, string>();
      this.unclaimed.set(task.id, writes.set(addressOf(item), writtenAt));
    }
  }

  /** For the record of a tool's call that has just ended. */
  claim(taskId: string): CallRecord["storeWrites"] {
    const writes = this.unclaimed.get(taskId);
    this.unclaimed.delete(taskId);
    return writes && [...writes.values()];
  }

  /** What the node wrote before the call, it has just written anew. */
  toRepeat({ storeWrites }: CallRecord, taskId: string): StoreItem[] | undefined {
    const { store, key } = this.thread;
    const items = storeWrites && store.supplied.writtenAt(key, storeWrites);
    return items?.filter((item) => !this.unclaimed.get(taskId)?.has(addressOf(item)));
  }
}
