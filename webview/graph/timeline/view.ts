/** How the user has arranged the timeline, and moving the cursor from it. */
import { batch, computed, signal } from "@preact/signals";
import { act, remembered } from "../../shared/host";
import { latestOnly } from "../../shared/latest-only";
import { cursorId, running, status } from "../../shared/session";
import { hasCheckpoint, type Item } from "./item";

/** The text of the search box. */
export const typed = signal("");
export const showsBookkeeping = remembered("showsBookkeeping", false);
/** Whether a fold is open, by its key, where the user or the cursor has decided that. */
export const choices = signal<ReadonlyMap<string, boolean>>(new Map());
/** The row that was last clicked or reached by key. Two rows may lead to one checkpoint, and a fold to none. */
export const pickedKey = signal<string>();

/** Goes up when the whole list is folded in another way, after which the cursor's row is to be in view. */
export const refoldings = signal(0);

/** Where the user has asked to go. The selection shows it at once, and the cursor catches up. */
const wantedId = signal<string>();
export const selectedId = computed(() => wantedId.value ?? cursorId.value);

const moveCursor = latestOnly<string>(async (checkpointId, isStale) => {
  const moved = await act("langgraph/rewind", { stopId: status.peek()?.stopId, checkpointId });
  // A command's events follow its answer, and the next rewind must name the stop that this one has made.
  if (moved) await act("langgraph/status", {});
  if (!isStale()) wantedId.value = undefined;
});

export function pick(item: Item): void {
  const { id } = item.entry;
  batch(() => {
    pickedKey.value = item.key;
    if (!hasCheckpoint(item) || running.value || id === selectedId.value) return;
    wantedId.value = id;
    moveCursor(id);
  });
}

export function setOpen(folds: Item[], isOpen: boolean): void {
  const changed = folds.filter(({ key }) => choices.peek().get(key) !== isOpen);
  if (changed.length > 0)
    choices.value = new Map([...choices.peek(), ...changed.map(({ key }) => [key, isOpen] as const)]);
}

export function toggle(item: Item, isOpen: boolean): void {
  batch(() => {
    pickedKey.value = item.key;
    setOpen([item], !isOpen);
  });
}

export function backToCursor(): void {
  batch(() => {
    pickedKey.value = undefined;
    refoldings.value++;
  });
}

/** For another thread. */
export function forgetView(): void {
  batch(() => {
    typed.value = "";
    choices.value = new Map();
    pickedKey.value = undefined;
  });
}
