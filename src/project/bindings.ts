/** A notebook binds one name to several graphs in turn, and `name@N` is the one of code cell N. */
import { diffArrays } from "diff";

export interface Binding {
  name: string;
  cell?: number;
}

export function bindingOf(exportName: string): Binding {
  const [, name, cell] = /^(.+?)\s*@\s*(\d{1,9})$/.exec(exportName) ?? [];
  return name ? { name, cell: Number(cell) } : { name: exportName };
}

/** It errs towards yes, as the runner has the last word. */
export function mayBind(code: string, name: string): boolean {
  const word = String.raw`(?<![\p{ID_Continue}.])${name.replace(/\P{ID_Continue}.*/su, "")}(?!\p{ID_Continue})`;
  const forms = [String.raw`${word}\s*(?:[:,)\]][^=\n]*)?=(?!=)`, String.raw`\b(?:def|as|for|import)\b.*${word}`];
  return new RegExp(forms.join("|"), "u").test(code.replace(/^\s*#.*/gm, ""));
}

/**
 * The number that a cell has after cells were added, removed, moved or edited. Nothing if it is gone, or no longer
 * binds the name. Tutorials repeat a cell word for word, so its neighbours count for more than its text.
 */
export function cellAfterEdit(
  before: string[],
  after: string[],
  { name, cell }: Required<Binding>,
): number | undefined {
  const removed: Changed[] = [];
  const added: Changed[] = [];
  let [old, now, gap] = [1, 1, 0];
  for (const change of diffArrays(before, after)) {
    for (const code of change.value) {
      if (change.removed) removed.push({ cell: old++, code, gap });
      else if (change.added) added.push({ cell: now++, code, gap });
      else if (old === cell) return now;
      else [old, now, gap] = [old + 1, now + 1, gap + 1];
    }
  }
  // The most alike are paired first, so a cell is not taken for the edited form of its neighbour.
  const binders = (cells: Changed[]): Changed[] => cells.filter(({ code }) => mayBind(code, name));
  let pairs = binders(removed)
    .flatMap((from) => binders(added).map((to) => ({ from, to, score: likeness(from, to) })))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
  for (let best = pairs[0]; best; best = pairs[0]) {
    const { from, to } = best;
    if (from.cell === cell) return to.cell;
    pairs = pairs.filter((pair) => pair.from !== from && pair.to !== to);
  }
  return undefined;
}

interface Changed {
  cell: number;
  code: string;
  /** How many unchanged cells are above it. */
  gap: number;
}

const LEAST_LIKENESS = 0.75;

/** The share of words that they have in common. Standing in the same place is enough by itself. */
function likeness(from: Changed, to: Changed): number {
  const wordsOf = ({ code }: Changed): string[] => [...new Set(code.match(/\p{ID_Continue}+/gu))];
  const [old, now] = [wordsOf(from), wordsOf(to)];
  const all = new Set([...old, ...now]).size;
  const shared = (old.length + now.length - all) / all;
  return from.code === to.code ? 2 : shared + (from.gap === to.gap ? LEAST_LIKENESS : 0);
}
