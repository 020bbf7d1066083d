/** Fits rows of text into a number of characters: first by cutting the longest, then by leaving rows out. */
import { asText } from "../../protocol/visible-text";

export interface Row {
  text: string;
  /** It stays when others have to go. */
  isNotable?: boolean;
  /** The root graph's step that it belongs to, by which a gap is named. */
  step?: number;
}

/** Rows are left out before any is cut below this. */
const SHORTEST_CUT = 320;
const FIRST_ROWS = 4;
/** The most that the line for a gap takes. */
const GAP_LENGTH = 60;

/** Its later lines are indented, so that none of a graph's text can pass for the digest's own. */
export function indented(text: string, depth: number): string {
  const margin = "  ".repeat(depth);
  return margin + text.trimEnd().replace(/\r?\n|[\u2028\u2029]/g, `\n${margin}    `);
}

export function cut(text: string, room: number): string {
  const visible = asText(text.slice(0, room + 1));
  return visible.length > room ? `${visible.slice(0, room - 1).replace(/\p{Cs}$/u, "")}…` : visible;
}

/** The text has at most `room` characters, and no control characters. */
export function fitted(given: Row[], room: number): string {
  const rows = given.map((row) => ({ ...row, text: cut(row.text, room) }));
  const sizeAt = (longest: number): number =>
    rows.reduce((sum, { text }) => sum + Math.min(text.length, longest) + 1, 0);
  if (sizeAt(SHORTEST_CUT) > room) return withGaps(rows, chosen(rows, room)).join("\n");
  let [low, high] = [SHORTEST_CUT, room];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sizeAt(middle) <= room) low = middle;
    else high = middle - 1;
  }
  return rows.map(({ text }) => cut(text, low)).join("\n");
}

/** The first few, the first and the last of the notable ones in half of the room, and then the newest. */
function chosen(rows: Row[], room: number): Set<number> {
  const kept = new Set<number>();
  let used = GAP_LENGTH;
  const take = (places: number[], limit: number): void => {
    for (const at of places.filter((place) => !kept.has(place))) {
      const opensGap = !kept.has(at - 1) && !kept.has(at + 1) && at > 0;
      const size = Math.min(rows[at]!.text.length, SHORTEST_CUT) + 1 + (opensGap ? GAP_LENGTH : 0);
      if (used + size > limit) return;
      used += size;
      kept.add(at);
    }
  };
  const places = [...rows.keys()];
  const notable = places.filter((at) => rows[at]!.isNotable);
  take(places.slice(0, FIRST_ROWS), room / 4);
  take(notable, room / 4);
  take(notable.toReversed(), room / 2);
  take(places.toReversed(), room);
  return kept;
}

function withGaps(rows: Row[], kept: Set<number>): string[] {
  const lines: string[] = [];
  let start = 0;
  for (const at of [...[...kept].sort((a, b) => a - b), rows.length]) {
    if (at > start) lines.push(gapLine(at - start, rows[start]!.step, rows[at - 1]!.step));
    if (at < rows.length) lines.push(cut(rows[at]!.text, SHORTEST_CUT));
    start = at + 1;
  }
  return lines;
}

function gapLine(count: number, first: number | undefined, last: number | undefined): string {
  const steps = first === last ? `step ${first}` : `steps ${first} to ${last}`;
  return `  … ${count} left out${first === undefined || last === undefined ? "" : `, of ${steps}`}`;
}
