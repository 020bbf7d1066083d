/**
 * A memory of what is in use. Unlike a cache of a fixed size, it holds a state of any size, and soon lets go of old
 * versions of that.
 */
import { REMEMBERED_SIZE } from "../protocol/limits";

export class Recent<Key, Entry> {
  private recent = new Map<Key, Entry>();
  private older = new Map<Key, Entry>();
  private added = 0;

  get(key: Key): Entry | undefined {
    let entry = this.recent.get(key);
    if (entry === undefined && (entry = this.older.get(key)) !== undefined) this.recent.set(key, entry);
    return entry;
  }

  set(key: Key, entry: Entry, size: number): void {
    this.recent.set(key, entry);
    this.added += size;
  }

  /** To be called between steps, when all that is in use has been asked for. */
  forgetUnused(): void {
    if (this.added > REMEMBERED_SIZE) [this.older, this.recent, this.added] = [this.recent, new Map<Key, Entry>(), 0];
  }
}
