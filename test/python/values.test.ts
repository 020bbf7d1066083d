/** Python's values through the store: shown, edited, and rebuilt in a new process. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Json, JsonObject } from "../../src/protocol/values";
import { ROOT, scratchFolder } from "../support/dap";
import { debug } from "../support/languages";
import { PYTHON, PYTHON_EXECUTABLE } from "../support/python";

describe("values in Python", () => {
  test("values that JSON lacks are legible, and keep their types through an edit and a new process", async () => {
    const client = await debug(PYTHON, "python/values:typed", {});
    const set = (value: Json, ...path: (string | number)[]) =>
      client.go("langgraph/setValue", { path: ["bag", ...path], value });
    await client.go("next");
    expect((await client.values()).bag).toMatchObject({
      when: "2024-05-06T07:08:09+00:00",
      set: [1, 2, 3],
      tuple: [1, ["a", 2]],
      bytes: String.raw`ab\x00\xff\\`,
      price: "1.10",
      color: "red",
      point: { x: 1, y: 2 },
      invoice: { number: 4, lines: [{ price: "3.50", tags: ["x"] }], link: "https://example.com/a", paid: true },
      basket: { owner: "Mina" },
      tally: { name: "votes", count: 0 },
      messages: [{ type: "human", id: "1", content: "hi" }, { role: "critic" }, { type: "ai" }],
      keys: { 1: "one", "1'": "text", "(1, 2)": "pair" },
      own_tag: { $lg: "list" },
      big: "18446744073709551617",
      nan: "nan",
    });
    expect((await client.request("langgraph/findings")).findings).toEqual([]);

    // As the editor does it: the whole value goes back with its numbers spelled out.
    const bag = (await client.request("langgraph/value", { path: ["bag"], spelled: true })).value as JsonObject;
    expect(bag).toMatchObject({ whole: { $lgNumber: "1.0" }, big: { $lgNumber: "18446744073709551617" } });
    await set({ ...bag, note: "new" });
    await client.go("langgraph/reload");
    await client.go("continue");
    expect(await client.values()).toMatchObject({ bag: { note: "new" } });
    expect((await client.values()).changed).toEqual({});

    await client.rewindTo("check");
    await set("2025-01-02T03:04:05Z", "when");
    await set("tomorrow", "day");
    await set("2.50", "price");
    await set("blue", "color");
    await set(3, "whole");
    await set(9, "set", 0);
    await set("9.99", "invoice", "lines", 0, "price");
    await set("uno", "keys", "1");
    await client.go("continue");
    expect((await client.values()).changed).toEqual({
      when: "datetime.datetime(2025, 1, 2, 3, 4, 5, tzinfo=datetime.timezone.utc)",
      day: "'tomorrow'",
      price: "Decimal('2.50')",
      color: "<Color.BLUE: 'blue'>",
      whole: "3.0",
      set: expect.stringMatching(/^\{[923], [923], [923]\}$/),
      invoice: expect.stringContaining("Invoice(number=4, lines=[Line(price=Decimal('9.99'), tags=['x'])]"),
      keys: "{2: 'two', 1: 'uno', '1': 'text', (1, 2): 'pair', <Color.RED: 'red'>: 'enum'}",
    });
  });

  test("a change in place is seen although the value still equals what it was", async () => {
    const client = await debug(PYTHON, "python/values:lookalikes", {}, { stopOnEntry: false });
    const { findings } = await client.request("langgraph/findings");
    const changed = "attribute digits float key member message order private slot truth tuple zero".split(" ");
    expect(findings.map(({ key }) => key).sort()).toEqual(changed);
    const { changes } = await client.request("langgraph/changes");
    expect(changes.map(({ key }) => key).sort()).toEqual(changed.filter((key) => key !== "private"));
    const { keys } = await client.request("langgraph/overview");
    expect(Object.fromEntries(keys.map(({ key, preview }) => [key, preview]))).toMatchObject({
      truth: '{"n": true}',
      float: '{"list": [1.0]}',
      zero: '{"n": -0.0}',
      order: '{"b": 1, "a": 1}',
      member: "[true]",
    });
  });

  test("what cannot be written stops no run, stays live through an edit, and keeps keys out of the store", async () => {
    const storage = scratchFolder();
    const env = { CLIENT_KEY: "sk-never-on-disk" };
    const client = await debug(PYTHON, "python/values:unwritable", {}, { storage, env });
    await client.go("next");
    expect((await client.request("langgraph/findings")).findings).toContainEqual(
      expect.objectContaining({ kind: "lossy-value", key: "bag" }),
    );
    await client.go("langgraph/setValue", { path: ["bag", "note"], value: "new " });
    const changed = { note: "new 42", key: "16", log: "once" };
    expect(await client.request("langgraph/runNode", { node: "check" })).toMatchObject({ update: { changed } });
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).changed).toEqual(changed);
    const stored = readdirSync(storage, { withFileTypes: true }).filter((entry) => entry.isFile());
    expect(stored.map(({ name }) => readFileSync(join(storage, name), "latin1")).join()).toSatisfy(
      (bytes: string) => bytes.includes("new 42") && !bytes.includes(env.CLIENT_KEY),
    );

    await client.go("langgraph/reload");
    await client.rewindTo("check");
    expect(await client.go("continue")).toBe("exception");
    expect((await client.state()).error?.message).toContain("could not restore this StringIO");
  });

  test("a stored value imports no module, and calls nothing that is not a class of its kind", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "unused.py"), "print('imported')\nclass Text(str): pass");
    const read = `import sys
sys.path.append(sys.argv[1])
from _langgraph_debugger.values.reader import Reader
for name in ["unused:Text", "builtins:print", "io:StringIO", "decimal:Decimal"]:
    print(type(Reader({}).read({"$lg": "text", "value": "1", "meta": {"class": name}})).__name__)`;
    const printed = execFileSync(PYTHON_EXECUTABLE, ["-c", read, join(ROOT, "dist/runner/python")], { cwd });
    expect(printed.toString().trim().split(/\s+/)).toEqual(["Unrestored", "Unrestored", "Unrestored", "Decimal"]);
  });
});
