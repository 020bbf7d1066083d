/** The timeline's rows as they are now: folded or filtered, and with the cursor among them. */
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { SearchResult } from "../../../src/protocol/client/story";
import { running } from "../../shared/session";
import { filteredRows, type Query } from "./filter";
import { openAtFirst, rowOf, rowsOf, type Row } from "./folding";
import { ancestorsOf, hasCheckpoint } from "./item";
import { itemAt, type Outline } from "./outline";
import { choices, pickedKey, selectedId, setOpen, showsBookkeeping } from "./view";

export interface Rows {
  rows: Row[];
  /** The row of the cursor, or of the fold that it is in. -1 if a filter has left it out. */
  selected: number;
  /** The row that the keys act on. */
  active: number;
}

export function useRows(outline: Outline, query: Query | undefined, found: SearchResult | undefined): Rows {
  const picked = outline.byKey.get(pickedKey.value ?? "");
  const isPickedCursor = !!picked && hasCheckpoint(picked) && picked.entry.id === selectedId.value;
  const cursor = isPickedCursor ? picked : itemAt(outline, selectedId.value);

  useLayoutEffect(() => {
    if (!isPickedCursor && !running.value) pickedKey.value = undefined;
  }, [selectedId.value]);
  useLayoutEffect(() => void (pickedKey.value = undefined), [running.value]);
  // What a stop has opened stays open, or rows would jump under the pointer. What a run passes through does not.
  useLayoutEffect(() => {
    if (cursor && !running.value) setOpen(ancestorsOf(cursor), true);
  }, [cursor?.key, running.value]);

  const atFirst = useMemo(() => openAtFirst(outline.items), [outline]);
  const filtered = useMemo(() => query && filteredRows(outline, query, found), [outline, query, found]);
  const rows = useMemo(() => {
    if (filtered) return filtered;
    const [chosen, showsAll] = [choices.value, showsBookkeeping.value];
    const around = new Set(cursor && ancestorsOf(cursor));
    return rowsOf(
      outline.items,
      (item) => chosen.get(item.key) ?? (around.has(item) || atFirst.has(item.key)),
      (item) => !item.quiet || showsAll || item === cursor,
    );
  }, [outline, filtered, cursor, choices.value, showsBookkeeping.value]);

  const find = (wanted: typeof cursor): number =>
    filtered ? rows.findIndex(({ item }) => item === wanted) : rowOf(rows, wanted);
  const selected = find(cursor);
  return { rows, selected, active: picked ? find(picked) : selected };
}
