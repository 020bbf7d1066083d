import fc from "fast-check";
import { expect, test } from "vitest";
import { patched, patchOf, type Patch } from "../../src/store/patches";

const key = fc.constantFrom("a", "b", "c", "d", "0", "7", "__proto__", "length");
const { record } = fc.letrec<{ record: object; value: unknown }>((tie) => ({
  record: fc
    .array(fc.tuple(key, fc.option(tie("value"), { nil: undefined })), { maxLength: 6 })
    .map(Object.fromEntries),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, "", true),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("record"),
  ),
}));

test("stored patches give each object back, in the order of its keys, and leave their base as it was", () => {
  const stored = <Whole>(whole: Whole): Whole => JSON.parse(JSON.stringify(whole));
  const property = fc.property(record, record, record, (first, second, third) => {
    const base = stored(first);
    const patches = stored([patchOf(first, second), patchOf(second, third)]);
    expect(JSON.stringify([patched(base, patches[0]!), patched(base, ...patches), base])).toBe(
      JSON.stringify([second, third, first]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a patch names only what has changed, also where a key comes between others", () => {
  expect(patchOf({ a: 1, gone: 2, c: { d: [1], e: 2 } }, { a: 1, b: 5, c: { d: [1, 2], e: 2 } })).toEqual({
    gone: [],
    b: [5, 1],
    c: { d: { 1: 2 } },
  });
});

test.for<Patch>([{ missing: { a: 1 } }, { list: { 999999999: 1 } }, { list: { length: 1e9 } }])(
  "%j does not fit",
  (patch) => expect(() => patched({ list: [1] }, patch)).toThrow(SyntaxError),
);
