/**
 * A list of records in a thread file. Each is a JSON text, so that no formatter changes the order of its keys: the record
 * itself, or `[back, patch]`, a patch of the one so many places before it.
 */
import * as z from "zod";
import { patched, patchOf, type Patch } from "../patches";

/** How far back a patch may reach, and so how many records a reader holds. */
const REACH = 64;

const patchEntry = z.tuple([z.int().min(1).max(REACH), z.looseObject({})]);

/** A record's own name, and the name of the earlier one that it is most like. */
export type Likeness<Item> = (item: Item) => [name: string, like: string | null | undefined];

export function* packed<Item extends object>(items: Iterable<Item>, likeness: Likeness<Item>): Generator<string> {
  const recent: { name: string; item: Item }[] = [];
  for (const item of items) {
    const [name, like] = likeness(item);
    const at = recent.findLastIndex((earlier) => earlier.name === like);
    const back = at < 0 ? 1 : recent.length - at;
    const base = recent.at(-back)?.item;
    const whole = JSON.stringify(item);
    const patch = base && JSON.stringify([back, patchOf(base, item)]);
    yield patch && patch.length < whole.length ? patch : whole;
    if (recent.push({ name, item }) > REACH) recent.shift();
  }
}

export function* unpacked(texts: string[]): Generator<unknown> {
  const recent: object[] = [];
  for (const text of texts) {
    let item = JSON.parse(text) as object;
    if (Array.isArray(item)) {
      const [back] = patchEntry.parse(item);
      item = patched(recent.at(-back)!, item[1] as Patch);
    }
    yield item;
    if (recent.push(item) > REACH) recent.shift();
  }
}

/** Maps anew at each iteration, and keeps nothing. */
export function lazily<From, To>(items: Iterable<From>, map: (item: From, index: number) => To): Iterable<To> {
  return {
    *[Symbol.iterator]() {
      let index = 0;
      for (const item of items) yield map(item, index++);
    },
  };
}
