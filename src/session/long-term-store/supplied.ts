/** The store that the debugger supplies follows the branch that runs. Looking at another changes nothing. */
import type { GraphDescription } from "../../protocol/graph";
import type { StoreItem } from "../../protocol/runner/events";
import { stands, stoodAt } from "../../store/supplied-store";
import type { Thread } from "../../store/thread";
import type { Position } from "../position";
import { isPresent, standingAt, timeOf, withEdits, type Standing } from "./standing";

/** For a runner: what it holds now, or what a run from the position would find. Nothing for a graph with its own store. */
export function storeItemsFor(
  thread: Thread,
  { hasStore }: GraphDescription,
  position?: Position,
): StoreItem[] | undefined {
  if (hasStore) return undefined;
  return position ? itemsFrom(thread, position, stands) : thread.store.supplied.items(thread.graph);
}

export function itemsAsTheyWere(thread: Thread, position: Position): StoreItem[] {
  const time = timeOf(thread, position);
  return itemsFrom(thread, position, isPresent(thread, position) ? stands : (write) => stoodAt(write, time));
}

function itemsFrom(thread: Thread, position: Position, ofOthers: Standing): StoreItem[] {
  const { supplied } = thread.store;
  if (isPresent(thread, position) && !standsOnEdit(thread)) return supplied.items(thread.graph);
  const own = standingAt(thread, position);
  return supplied.itemsWith(thread.graph, (write) => (write.thread === thread.key ? own : ofOthers)(write));
}

/** Runs inside the thread's transaction. Gives what to tell the user, if a task's writes are among them. */
export function letStand(thread: Thread, standing: () => Standing): string | undefined {
  const { supplied } = thread.store;
  const writes = supplied.writesOf(thread.key);
  const isWanted = writes.length > 0 ? standing() : stands;
  const reversed = writes.filter((write) => isWanted(write) !== stands(write));
  supplied.reverse(thread.graph, reversed);
  const takenBack = reversed.filter(stands).length;
  const parts = [
    ["taken back", takenBack],
    ["restored", reversed.length - takenBack],
  ].flatMap(([what, count]) => (count ? `${count} ${count === 1 ? "write" : "writes"} ${what}` : []));
  return parts.length > 0 ? `The long-term store follows this branch: ${parts.join(", ")}.` : undefined;
}

/** Runs inside the thread's transaction, when the last run has come to stand at another edit of the same checkpoint. */
export function followEdits(thread: Thread, position: Position): void {
  letStand(thread, () => withEdits(thread, position, stands));
}

export function standsOnEdit(thread: Thread): boolean {
  const { tip = [] } = thread.position;
  return tip.some((id) => thread.checkpoint(thread.execution(id).checkpointId).seedId !== undefined);
}
