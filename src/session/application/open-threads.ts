/** One `Thread` object for all the calls that write to a thread at one time, and for those that soon follow. */
import { LRUCache } from "lru-cache";
import type { Store } from "../../store/store";
import { Thread } from "../../store/thread";

const RECENT_THREADS = 50;

export class OpenThreads {
  private readonly recent = new LRUCache<string, Thread>({ max: RECENT_THREADS });

  /** `inUse` gives those that must not be read a second time, however old they are. */
  constructor(
    private readonly store: () => Store,
    private readonly inUse: () => Iterable<{ thread: Thread }>,
  ) {}

  get(graph: string, id: string): Thread {
    const key = JSON.stringify([graph, id]);
    const used = [...this.inUse()].find(({ thread }) => thread.graph === graph && thread.id === id)?.thread;
    const thread = used ?? this.recent.get(key) ?? new Thread(this.store(), graph, id);
    this.recent.set(key, thread);
    return thread;
  }
}
