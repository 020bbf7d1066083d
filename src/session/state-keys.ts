/** Compares two states by their hashes alone. Every step does, also where there are hundreds of keys. */
import type { Hash } from "../protocol/values";

type State = Record<string, Hash>;

/** Those of the first state come first. */
export function keysThatDiffer(first: State, second: State): string[] {
  const keys = Object.keys(first).filter((key) => first[key] !== second[key]);
  for (const key of Object.keys(second)) if (!Object.hasOwn(first, key)) keys.push(key);
  return keys;
}
