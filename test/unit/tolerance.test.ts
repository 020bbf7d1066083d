/** What may differ between two runs of the same code, and what may not. */
import { expect, it } from "vitest";
import type { Value } from "../../src/protocol/values";
import { Given } from "../../src/session/calls/given";
import { isPartOfName } from "../../src/session/calls/short-ids";
import { Tolerance } from "../../src/session/calls/tolerance";

const [RECORDED, NEXT_YEAR] = [new Date("2031-03-04T14:20:57Z"), new Date("2032-11-25T03:07:01Z")];
const [OLD_ID, NEW_ID] = ["0b9f6c1e-5a0d-4c57-9d53-0f6a3f1f7a11", "7c9e6679-7425-40de-944b-e07fc1f90ae7"];

function toleranceAt(now: Date, input: Value = null, mayBeFresh = isPartOfName): Tolerance {
  const given = new Given();
  given.noteUsers(input);
  return new Tolerance({ recordedAt: () => [RECORDED], runsAt: () => [now], given: () => given, mayBeFresh });
}

const inZone = (locale: string, options: Intl.DateTimeFormatOptions) => (date: Date, timeZone: string) =>
  date.toLocaleString(locale, { ...options, timeZone });

it.each<(date: Date, timeZone: string) => Value>([
  (date) => date.toJSON(),
  (date) => date.toUTCString(),
  (date) => date.getTime(),
  (date) => date.getTime() / 1000,
  (date) => date.toJSON().slice(0, 7),
  (date) => `report_${date.toJSON().replace(/[-:]/g, "").slice(0, 15).replace("T", "_")}.md`,
  (date) =>
    `datetime.datetime(${date
      .toJSON()
      .match(/[1-9]\d*/g)!
      .join(", ")})`,
  inZone("en-US", {}),
  inZone("en-GB", { dateStyle: "full", timeStyle: "long" }),
  inZone("en-US", { weekday: "long" }),
  ...["de", "fr", "es", "pt", "ko", "ja", "zh", "ru"].map((locale) => inZone(locale, { dateStyle: "full" })),
])("the run's own time may differ, in the form %#", (write) => {
  const [old, now] = [write(RECORDED, "Pacific/Kiritimati"), write(NEXT_YEAR, "America/Los_Angeles")];
  const sides = [old, now].map((value) => (typeof value === "string" ? `Now:\n${value} Go on` : value));
  expect(toleranceAt(NEXT_YEAR).mismatch(sides[0], sides[1])).toBeUndefined();
});

it.each<[Value, Value, Value]>([
  ["Due 2031-06-01", "Due 2031-06-02", null],
  ["Due 2031-06-01", "Due 2031-03-04", null],
  ["Due 2031-03-04", "Due 2031-03-05", "Book 2031-03-04"],
  ["On Tuesday", "On Wednesday", "Tuesday, please"],
  ["At 2031-03-04 09:00", "At 2031-03-04 10:00", null],
  [`Order ${OLD_ID}`, `Order ${NEW_ID}`, { order: OLD_ID }],
  [`Order ${OLD_ID}`, "Order 2031-03-04", null],
  ["Closes at 17:20", "Closes at 17:57", null],
  ["d41d8cd98f00b204e9800998ecf8427e", "0cc175b9c0f1b6a831c399e269772661", null],
  ["commit d41d8cd9", "commit 0cc175b9", null],
  ["rev_d41d8cd9", "rev_d41d8cda", null],
  ["ticket-12345678", "ticket-87654321", null],
  ["order_d41d8cd9", "order_0cc175b9", "Cancel d41d8cd9"],
  ["order_d41d8cd9", "offer_0cc175b9", null],
  [RECORDED.getTime() + 3_600_000, RECORDED.getTime() + 7_200_000, null],
  [{ total: 2031 }, { total: 2032 }, null],
  [["a", "b"], ["b", "a"], null],
  [1, "1", null],
])("%j is not %j on the same day, given %j", (old, now, input) => {
  expect(toleranceAt(RECORDED, input).mismatch(old, now)).toBeDefined();
});

it("a prompt's date may move although the user has named that day", () => {
  const tolerance = toleranceAt(NEXT_YEAR, "Book 2031-03-04");
  expect(tolerance.mismatch("It is 2031-03-04. Book 2031-03-04", "It is 2032-11-25. Book 2031-03-04")).toBeUndefined();
});

it("two fresh ids may not change places", () => {
  const [tolerance, other] = [toleranceAt(RECORDED), (id: string) => id.replace(/^./, "f")];
  expect(tolerance.mismatch([OLD_ID, other(OLD_ID)], [NEW_ID, other(NEW_ID)])).toBeUndefined();
  expect(tolerance.mismatch({ order: OLD_ID }, { order: other(NEW_ID) })).toBeDefined();
});

it("a reply gets the id that today's prompt has", () => {
  const tolerance = toleranceAt(RECORDED);
  expect(tolerance.mismatch({ [OLD_ID]: `Ticket ${OLD_ID}` }, { [NEW_ID]: `Ticket ${NEW_ID}` })).toBeUndefined();
  expect(tolerance.renamed({ args: [`Close ${OLD_ID}`] })).toEqual({ args: [`Close ${NEW_ID}`] });
});

it("a message keeps the old id that a recorded handoff has brought into the graph around it", () => {
  const tolerance = toleranceAt(RECORDED);
  const cleared = (id: string): Value => ({ $lg: "message", fields: { type: "tool", content: "[cleared]", id } });
  const recorded = [cleared(OLD_ID)];
  for (const outer of [recorded, [...recorded], structuredClone(recorded)]) {
    expect(tolerance.mismatch(recorded, [cleared(NEW_ID)])).toBeUndefined();
    expect(tolerance.renamed(recorded)).toEqual([cleared(NEW_ID)]);
    expect(tolerance.mismatch(recorded, outer)).toBeUndefined();
    expect(tolerance.renamed(recorded)).toEqual(recorded);
  }
});

it("by its look alone, a deep agent's file may have another name", () => {
  const tolerance = toleranceAt(RECORDED);
  const [old, now] = [
    ["/conversation_history/session_1a2b3c4d.md", "/conversation_history/0b9f6c1e5a0d"],
    ["/conversation_history/session_90817263.md", "/conversation_history/7c9e66797425"],
  ];
  expect(tolerance.mismatch(old, now)).toBeUndefined();
  expect(tolerance.renamed(old)).toEqual(now);
});

it.each<[Value, Value, boolean]>([
  ["TKT-A1B2C3", "TKT-9F8E7D", true],
  ["code 481516", "code 902342", true],
  ["k3j9x0q2mzp", "8hfw1uu7ab", true],
  ["V1StGXR8_Z5jdHi6B-myT", "f-Qk29_LmzPo0aYt7cWxe", true],
  ["is pending", "is a1b2c3d", false],
  ["Be gentle", "Be strict", false],
  ["Y8YLJ4BM", "C0A56B2E", true],
  ["ORD-2048", "ORD-7311", true],
  ["/tmp/tmpauc__ehn", "/tmp/tmpaln6bqfj", true],
  [481516, 902342, true],
  ["total 1200", "total 1500", false],
])("%s and %s are left to a second run: %s", (old, now, isLeft) => {
  expect(!toleranceAt(RECORDED, null, () => true).mismatch(old, now)).toBe(isLeft);
});
