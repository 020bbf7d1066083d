/**
 * A tool whose result is reused does not run, and the rewind has taken back what it wrote to the supplied store. So those
 * writes are made again with the result. They include those of the tools and graphs that it called.
 */
import type { StoreItem } from "../../protocol/runner/events";
import type { CallRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { addressOf } from "./seen";

export class ToolWrites {
  /** By a call's `useId`: the addresses of the items that it wrote, each with the time of its last write. */
  private readonly byUse = new Map<string, Map<string, string>>();

  note(useIds: string[], item: StoreItem, writtenAt: string): void {
    for (const id of useIds) {
      const writes = this.byUse.get(id) ?? new Map<string, string>();
      this.byUse.set(id, writes.set(addressOf(item), writtenAt));
    }
  }

  /** For the record of a tool's call that has just ended. */
  of(useId: string): CallRecord["storeWrites"] {
    const writes = this.byUse.get(useId);
    return writes && [...writes.values()];
  }
}

export function writesToRepeat({ store, key }: Thread, { storeWrites }: CallRecord): StoreItem[] | undefined {
  return storeWrites && store.supplied.writtenAt(key, storeWrites);
}
