/** What stands for a long text in a preview: its start, a mark that tells it from others and finds it again, and its end. */
import { randomUUID } from "node:crypto";
import { SHOWN_TEXT_LENGTH } from "../protocol/embedded";
import type { Pieces } from "../protocol/values";

/** A preview reads no more of a longer text than its ends. */
export const PREVIEWED_LENGTH = 128_000;
/** More than any view shows, so that the mark is cut off with the rest. */
export const START_LENGTH = SHOWN_TEXT_LENGTH + 4;

const END_LENGTH = 64;
/** No text of the user's can have it. */
const MARK = `\0${randomUUID()}`;

export interface LongText {
  start: string;
  pieces: Pieces;
  end: string;
}

export function standInFor({ start, pieces, end }: LongText): string {
  return [start.slice(0, START_LENGTH), JSON.stringify(pieces), end.slice(-END_LENGTH)].join(MARK);
}

/** Nothing for a text that is whole. */
export function longTextIn(text: string): LongText | undefined {
  const [start, pieces, end] = text.length > START_LENGTH ? text.split(MARK, 3) : [];
  return end === undefined ? undefined : { start: start!, pieces: JSON.parse(pieces!) as Pieces, end };
}

export function fullLength(text: string): number {
  return longTextIn(text)?.pieces.size ?? text.length;
}
