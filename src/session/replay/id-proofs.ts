/** Tells a random id from a value that has changed, by playing a thread again: only a random one differs once more. */
import type { WordChange } from "../calls/short-ids";

export type Sequel = "none" | "again" | "afterReload";

/** One for all the threads of a replay, since an id that is made at the load is in each of them. */
export class IdProofs {
  /** For each word of this thread's earlier plays, the load in which it first came. */
  private readonly firstLoads = new Map<string, number>();
  private readonly random = new Set<string>();
  private readonly steady = new Set<string>();
  /** The words on record that an earlier play of this thread has reached. */
  private readonly reached = new Set<string>();
  private readonly changes: WordChange[] = [];

  /** A new word passes for now. */
  mayBeFresh(change: WordChange): boolean {
    if (this.steady.has(change.now)) return false;
    if (this.random.has(change.now)) return true;
    this.changes.push(change);
    return !this.firstLoads.has(change.now);
  }

  /** At the end of a play. With "none", its result stands, and the next play is another thread's. */
  sequel(load: number): Sequel {
    const changes = this.changes.splice(0);
    const repeated = changes.map(({ now }) => now).filter((word) => this.firstLoads.has(word));
    for (const word of repeated) if (this.firstLoads.get(word) !== load) this.steady.add(word);
    const fresh = changes.filter(({ now }) => !this.firstLoads.has(now));
    const isProven = fresh.every(({ old }) => this.reached.has(old));
    for (const { old } of changes) this.reached.add(old);
    for (const { now } of fresh) this.firstLoads.set(now, load);

    if (repeated.some((word) => !this.steady.has(word))) return "afterReload";
    if (!isProven) return "again";
    for (const { now } of fresh) this.random.add(now);
    this.reached.clear();
    this.firstLoads.clear();
    return "none";
  }
}
