import { expect, test } from "vitest";
import { describeChange, describeMessage } from "../../src/extension/commands/descriptions";
import { differencesOf } from "../../src/session/inspect/differences";

test("a change is told by its innermost values, and never as cut JSON", () => {
  const long = "word ".repeat(40);
  const before = { notes: long + "old", user: { name: "Ana", tags: ["a", "b"] }, same: long };
  const after = { notes: long + "new", user: { name: "Bo", tags: ["b"] }, same: long, extra: { text: long } };
  expect(
    describeChange({ key: "doc", kind: "changed", before, after, differences: [differencesOf(before, after)] }),
  ).toEqual([
    'doc.notes: "…word word word word old" → "…word word word word new"',
    'doc.user.name: "Ana" → "Bo"',
    'doc.user.tags[0]: remove "a"',
    "doc.extra: add an object with text",
  ]);
});

test("a message is told by its text and its calls", () => {
  const content = [{ type: "text", text: "Paying." }, { type: "tool_use" }];
  const tool_calls = [{ id: "1", name: "pay", args: { to: "Ana", amount: 5 } }];
  expect(describeMessage({ type: "ai", id: "m", content, tool_calls })).toBe('ai: Paying. pay(to: "Ana", amount: 5)');
});
