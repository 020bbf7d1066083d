/** Refuses to give values whole that no answer can hold, before any of them is read. */
import { number } from "../../protocol/counted";
import { UserError } from "../../protocol/errors";
import { MAX_ANSWER_SIZE } from "../../protocol/limits";
import type { Hash } from "../../protocol/values";
import { factsOf } from "../../store/value-facts";
import type { Values } from "../../store/values";

/** Rounded up, so that what is past a limit does not read as the limit. */
export function megabytes(size: number): string {
  return `${number(Math.ceil(size / 1e6))} MB`;
}

/** Each has a name, and the values that are shown under it. */
type Parts = [name: string, hashes: Hash[]][];

const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size, 0);

function sizesOf(values: Values, parts: Parts): number[] {
  return parts.map(([, hashes]) => sum(hashes.map((hash) => factsOf(values, hash).size)));
}

export function isOversize(values: Values, parts: Parts): boolean {
  return sum(sizesOf(values, parts)) > MAX_ANSWER_SIZE;
}

export function refuseOversize(values: Values, parts: Parts): void {
  if (!isOversize(values, parts)) return;
  const sizes = sizesOf(values, parts);
  const total = sum(sizes);
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  const name = parts[sizes.indexOf(largest)]![0];
  const together = largest > MAX_ANSWER_SIZE ? "" : ` With the rest, that is ${megabytes(total)}.`;
  throw new UserError(
    "too-large",
    `${name} has ${megabytes(largest)}.${together} At most ${megabytes(MAX_ANSWER_SIZE)} can be shown or edited at once. It is stored whole: open a part of it, or ask for one key and a page of its items.`,
  );
}
