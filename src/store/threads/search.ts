/** Finds threads by their id, their name or the text of their values, in any case. */
import type { ThreadSummary } from "../../protocol/client/threads";
import { UserError } from "../../protocol/errors";
import type { Hash } from "../../protocol/values";
import { Finder } from "../finder";
import type { Store } from "../store";
import { Thread } from "../thread";

export function searchThreads(store: Store, text: string): ThreadSummary[] {
  const finder = new Finder(store.values, text);
  const holds = ({ graph, id }: ThreadSummary): boolean => {
    try {
      for (const hash of valuesOf(new Thread(store, graph, id))) if (finder.first(hash)) return true;
    } catch (error) {
      // One damaged thread must not hide the others. Opening it names the damage.
      if (!(error instanceof UserError)) throw error;
    }
    return false;
  };
  return store.threads().filter((thread) => finder.has(thread.id) || finder.has(thread.name ?? "") || holds(thread));
}

/** A model's settings and tools are no values. */
function* valuesOf(thread: Thread): Generator<Hash | undefined> {
  for (const { input } of thread.turns.values()) yield input;
  for (const { id, state } of thread.checkpoints.values()) {
    yield* Object.values(state);
    for (const { input, interrupts, update = [] } of thread.executionsOf(id).flatMap(({ tasks }) => tasks)) {
      yield* [input, interrupts, ...update.map(([, hash]) => hash)];
    }
  }
  for (const { input, output } of thread.calls.values()) yield* [input, output];
}
