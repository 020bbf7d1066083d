/** Values as shared pieces: any value comes back as it was, and a change costs what is new in it. */
import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Value } from "../../src/protocol/values";
import { blobText, columnOf } from "../../src/store/blob-rows";
import { writeText } from "../../src/values/blobs";
import { plainObject } from "../../src/values/forms";
import { readerOf, refsIn } from "../../src/values/pieces";
import { Splitter } from "../../src/values/splitter";

function shelf(secrets: string[] = []) {
  const blobs = new Map<string, string>();
  const store = (text: string) => writeText(text, (hash) => blobs.set(hash, text));
  const splitter = new Splitter(store, () => secrets);
  return {
    blobs,
    write: (value: Value) => splitter.write(value),
    writeAfresh: (value: Value) => new Splitter(store, () => secrets).write(value),
    read: readerOf((hash) => blobs.get(hash)!),
    size: () => [...blobs.values()].reduce((sum, text) => sum + text.length, 0),
  };
}

const noise = (seed: unknown, length: number) =>
  createHash("shake256", { outputLength: length }).update(String(seed)).digest("base64").slice(0, length);
const prose = (seed: unknown, length: number) => noise(seed, length).replace(/[A-J]/g, " ").replaceAll("+", "\n");

test("any value comes back as it was, also one that looks like pieces or a list", () => {
  const text = fc
    .tuple(fc.string({ unit: "binary", maxLength: 9 }), fc.constantFrom(1, 1, 90, 900, 9000))
    .map(([unit, times]) => unit.repeat(times));
  const key = fc.oneof(fc.string({ maxLength: 3 }), fc.constantFrom("$lg", "refs", "fields", "__proto__"));
  const { value } = fc.letrec<{ value: Value }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.oneof(text, fc.integer(), fc.constantFrom<Value>(null, "pieces", "list", ["x"])),
      fc.array(tie("value"), { maxLength: 50, size: "max" }),
      fc
        .array(fc.tuple(key, tie("value")), { maxLength: 60, size: "max" })
        .map((all) => plainObject(Object.fromEntries(all))),
    ),
  }));
  const impostors = ["pieces", "list"].map((tag): [Value] => [plainObject({ $lg: tag, refs: ["x"], height: 0 })]);
  fc.assert(
    fc.property(value, (given) => {
      const { blobs, write, read } = shelf();
      expect(JSON.stringify(read(write(given))) === JSON.stringify(given)).toBe(true);
      expect([...blobs.values()].flatMap(refsIn).filter((ref) => !blobs.has(ref))).toEqual([]);
    }),
    { numRuns: 30, seed: 1, examples: impostors },
  );
});

const CHANGES: Record<string, (old: string, step: number) => string> = {
  "grows at its end": (old, step) => old + prose(step, 2000),
  "grows at its start": (old, step) => prose(step, 2000) + old,
  "grows in its middle": (old, step) => old.slice(0, old.length / 3) + prose(step, 2000) + old.slice(old.length / 3),
  "grows without a space": (old, step) => old + noise(step, 2000),
  "is a sliding window": (old, step) => old.slice(-30_000) + prose(step, 2000),
};

test.for(Object.entries(CHANGES))(
  "a text that %s costs what is new, and has one hash however it came about",
  ([, next]) => {
    const { write, writeAfresh, read, size } = shelf();
    let [text, hash] = ["", ""];
    for (let step = 0; step < 100; step++) hash = write((text = next(text, step)));
    expect(size()).toBeLessThan(100 * 2000 * 3.5);
    expect(writeAfresh(text)).toBe(hash);
    expect(read(hash) === text).toBe(true);
  },
);

test("no secret and no character is cut in two", () => {
  const secret = "correct horse, battery\nstaple";
  const { blobs, write } = shelf([secret]);
  write(Array.from({ length: 500 }, (_, at) => noise(at, at % 50) + secret).join(""));
  expect([...blobs.values()].join("").split(JSON.stringify(secret).slice(1, -1))).toHaveLength(501);
  write(`a${"😀".repeat(40_000)}`);
  expect([...blobs.values()].filter((text) => /\\ud/.test(text))).toEqual([]);
});

test("base64 is kept as its bytes, and only where they give it back", () => {
  const [whole, uneven] = [1000, 1001].map((length) => JSON.stringify(noise(0, length))) as [string, string];
  expect(columnOf(whole)).toHaveLength(750);
  for (const text of [whole, uneven, `${whole.slice(0, -3)}-_"`]) expect(blobText(columnOf(text))).toBe(text);
});
