/** Which items of the outline have a row. */
import type { SearchHit } from "../../../src/protocol/client/story";
import type { Item } from "./item";

export interface Hit extends SearchHit {
  /** `first`: the oldest that has the text. */
  is: "first" | "later" | "lost" | "removed";
}

export interface Row {
  item: Item;
  depth: number;
  /** `undefined` where there is nothing to fold. */
  isOpen?: boolean;
  /** It is on a branch that the thread has left. */
  isAside: boolean;
  /** Of a row that a filter has taken out of its place. */
  hits?: Hit[];
}

/** A screen and a half, in a small window. */
const ROOMY = 24;
/** So few rows tell nothing, however many the next level has. */
const BARE = 3;
const SHORT_BRANCH = 6;

const told = (items: Item[]): Item[] => items.filter(({ quiet }) => !quiet);
const rowsIn = (folds: Item[]): number => folds.reduce((sum, { children }) => sum + told(children).length, 0);
const isFold = ({ kind, children }: Item): boolean => kind !== "branch" && children.length > 0;

/** Opens whole levels while they fit, so that steps which are alike look alike. Returns how many rows show. */
function openLevels(items: Item[], open: Set<string>): number {
  let shown = told(items).length;
  for (let level = items; level.length > 0;) {
    for (const branch of level.filter(({ kind, sums }) => kind === "branch" && sums.steps <= SHORT_BRANCH)) {
      open.add(branch.key);
      for (const { kind, key } of branch.children) if (kind === "turn") open.add(key);
    }
    const folds = level.filter(isFold);
    const fits = (some: Item[]): boolean => shown + rowsIn(some) <= ROOMY;
    const withoutLoops = folds.filter(({ kind }) => kind !== "loop");
    const opened = fits(folds) ? folds : fits(withoutLoops) || shown <= BARE ? withoutLoops : [];
    for (const { key } of opened) open.add(key);
    shown += rowsIn(opened);
    level = opened.flatMap(({ children }) => children);
  }
  return shown;
}

/** The keys of the folds that are open until the user says otherwise: the last turn, and more where there is room. */
export function openAtFirst(items: Item[]): Set<string> {
  const open = new Set<string>();
  let shown = 0;
  for (const [age, turn] of items
    .filter(({ kind }) => kind === "turn")
    .reverse()
    .entries()) {
    shown += openLevels(turn.children, open);
    if (age > 0 && shown > ROOMY) break;
    open.add(turn.key);
  }
  openLevels(
    items.filter(({ kind }) => kind !== "turn"),
    open,
  );
  return open;
}

export function rowsOf(items: Item[], isOpen: (item: Item) => boolean, isShown: (item: Item) => boolean): Row[] {
  const rows: Row[] = [];
  function add(level: Item[], depth: number, isAside: boolean): void {
    for (const item of level) {
      if (!isShown(item)) continue;
      const row = { item, depth, isAside, isOpen: item.children.some(isShown) ? isOpen(item) : undefined };
      rows.push(row);
      if (row.isOpen) add(item.children, depth + 1, isAside || item.kind === "branch");
    }
  }
  add(items, 0, false);
  return rows;
}

/** The row of an item, or of the fold that it is in. -1 if there is none. */
export function rowOf(rows: Row[], item: Item | undefined): number {
  for (let wanted = item; wanted; wanted = wanted.parent) {
    const index = rows.findLastIndex((row) => row.item === wanted);
    if (index >= 0) return index;
  }
  return -1;
}
