/** Words a mismatch, and gives its two sides as texts to diff. */
import { stringify } from "yaml";
import type { Value } from "../../protocol/values";
import { fieldsOf, isTagged, mapValues } from "../../values/forms";
import { comparable, type Mismatch, type Tolerance } from "../calls/tolerance";
import { pathText } from "../inspect/tree";

export interface Contrast {
  words: string;
  expected: string;
  actual: string;
}

const QUOTED = 70;
const LEAD = 25;
const LONGEST_SIDE = 200_000;

export function contrastOf({ path, expected, actual }: Mismatch, tolerance: Tolerance): Contrast {
  const place = path.length > 0 ? pathText(path) : "it";
  const old = textOf(expected && tolerance.renamed(expected));
  // A line that differs only as any run does is no part of the diff.
  const oldLines = old.split("\n");
  const lines = textOf(actual).split("\n");
  const aligned = (text: string, at: number): string =>
    [oldLines[at], oldLines.at(at - lines.length)].find((line) => line && tolerance.isSameText(line, text)) ?? text;
  const tolerated = lines.map(aligned).join("\n");
  const now = tolerated === old ? lines.join("\n") : tolerated;

  let shared = 0;
  while (shared < old.length && old[shared] === now[shared]) shared++;
  const from = Math.max(0, shared - LEAD);
  const quoted = (value: Value, text: string): string => {
    const part = `${from > 0 ? "…" : ""}${text.slice(from, from + QUOTED)}${text.length > from + QUOTED ? "…" : ""}`;
    return typeof comparable(value) === "string" ? JSON.stringify(part) : part.replace(/\s*\n\s*/g, " ");
  };
  const words =
    expected === undefined
      ? `${place} is new: ${quoted(actual!, now)}`
      : actual === undefined
        ? `${place} is gone, and was ${quoted(expected, old)}`
        : `${place} is ${quoted(actual, now)}, and was ${quoted(expected, old)}`;
  const start = Math.max(0, shared - LONGEST_SIDE / 2);
  return { words, expected: old.slice(start, start + LONGEST_SIDE), actual: now.slice(start, start + LONGEST_SIDE) };
}

export function textOf(value: Value | undefined): string {
  if (value === undefined) return "";
  const plain = plainOf(value);
  return typeof plain === "string" ? plain : stringify(plain, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
}

function plainOf(value: Value): unknown {
  if (isTagged(value) && value.$lg === "undefined") return undefined;
  const level = comparable(value);
  const fields = fieldsOf(level);
  return Array.isArray(level) ? level.map(plainOf) : fields ? mapValues(fields, plainOf) : level;
}
