/** Typed text keeps the spelling of its numbers. */
import fc from "fast-check";
import { expect, it } from "vitest";
import { fitsDouble, parseTypedJson, plainJson, typedJsonText } from "../../src/protocol/typed-json";

it("writes back what was typed, and leaves texts alone", () => {
  const text = String.raw`{"a":[1.0,19.90,-0,1E3,1234567890123456781,2,0.5],"b":"1.0 {\"$lgNumber\":\"1.0\"}"}`;
  expect(typedJsonText(parseTypedJson(text))).toBe(text);
  expect(typedJsonText(parseTypedJson("[1.0]"), 2)).toBe("[\n  1.0\n]");
});

it("reads any JSON as JSON.parse does, but for the spelling", () => {
  fc.assert(
    fc.property(fc.json(), (text) => void expect(plainJson(parseTypedJson(text))).toEqual(JSON.parse(text))),
    { seed: 1, numRuns: 500 },
  );
  for (const text of ["", "[1.0,]", "01", "1.", "// a\n1"]) expect(() => parseTypedJson(text)).toThrow(SyntaxError);
});

it("tells the numbers that a double holds", () => {
  const held = ["1.0", "0.0", "0.1", "1e21", "0.10000000000000001", "1234567890123456800", "1180591620717411303424"];
  const rounded = ["9007199254740993", "9007199254740993.0", "1e999", "1e-999", "3.14159265358979323846"];
  expect([...held, ...rounded].filter(fitsDouble)).toEqual(held);
});
