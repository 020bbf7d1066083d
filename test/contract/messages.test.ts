import { describe, expect, test } from "vitest";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

const human = (content: string) => ({ role: "user", content });
const call = (id: string) => ({ id, name: "look", args: { q: id } });
const asking = (...ids: string[]) => ({ role: "assistant", content: `calls ${ids}`, tool_calls: ids.map(call) });
const result = (tool_call_id: string, content: string) => ({ role: "tool", tool_call_id, content });

describe.each(RUNNERS)("messages in $name", (language) => {
  test("a removal keeps a node pending that a Command chose", async () => {
    const client = await debug(language, "traps:routedByCommand", { messages: [human("hi")] });
    await client.go("next");
    const [first] = await client.messages();
    expect(await client.where("langgraph/removeMessages", { ids: [first!.id] })).toBe("goto act");
    await client.go("continue");
    expect(await client.contents()).toEqual(["plan", "saw 1"]);
  });

  test.each(["appendOnlyMessages", "deltaMessages"])(
    "in %s a result goes with its call and its twin",
    async (graph) => {
      const client = await debug(language, `traps:${graph}`, {}, { stopOnEntry: false });
      const old = await client.state();
      const messages = await client.messages();
      expect(messages.map(({ type }) => type)).toEqual(["human", "ai", "tool", "tool", "ai"]);
      const ids = [messages[2]!.id];
      const together = messages.slice(1, 4).map(({ id }) => id);
      expect((await client.request("langgraph/removeMessages", { ids, preview: true })).removed).toEqual(together);
      expect(await client.state()).toEqual(old);

      expect((await client.request("langgraph/removeMessages", { ids })).removed).toEqual(together);
      await client.stopped();
      expect(await client.contents()).toEqual(["Weather in two cities?", "Snow and sun."]);
      await client.go("langgraph/send", { input: {} });
      expect(await client.messages()).toHaveLength(7);
      expect(await client.state(old.checkpointId!)).toEqual(old);
      expect((await client.request("langgraph/findings")).findings).toEqual([]);
    },
  );

  test("plain objects show as messages, and the graph never sees the ids that they get", async () => {
    const client = await debug(language, "chats:plain", { messages: [human("same"), human("same"), human("old")] });
    const [first, second, third] = await client.messages();
    expect(first).toMatchObject({ type: "human", content: "same" });
    expect(first!.id).not.toBe(second!.id);
    await client.go("langgraph/edit", { values: { messages: [first!, second!, { ...third!, content: "new" }] } });
    await client.go("langgraph/removeMessages", { ids: [second!.id] });
    await client.go("continue");
    expect(await client.contents()).toEqual(["same", "new", "ok"]);
    expect((await client.values()).keys).toEqual(["content", "role"]);
  });

  test("edited and added messages are real ones, and a change shows by message", async () => {
    const client = await debug(language, "chats:echo", { messages: [human("one"), asking("a"), result("a", "r")] });
    await client.go("langgraph/setValue", { path: ["messages", 1, "tool_calls", 0, "args", "q"], value: "edited" });
    const [one, ...rest] = await client.messages();
    const messages = [{ role: "system", content: "new" }, { ...one!, content: "changed" }, ...rest];
    await client.go("langgraph/edit", { values: { messages } });
    expect((await client.request("langgraph/changes")).changes).toMatchObject([
      {
        key: "messages",
        added: [{ type: "system" }],
        removed: [],
        changed: [{ after: { id: one!.id, content: "changed" } }],
      },
    ]);
    await expect(client.request("langgraph/setValue", { path: ["messages", 0], value: 5 })).rejects.toThrow(
      /A message/,
    );

    await client.go("continue");
    expect((await client.contents()).at(-1)).toBe("saw SystemMessage HumanMessage AIMessage ToolMessage");
    expect((await client.history()).at(-1)!.summary).toBe("+1 message");
    const { total, rows } = await client.request("langgraph/messages", { start: 2, count: 2 });
    expect([total, rows[1]!.callIndex]).toEqual([5, 2]);
    expect(rows[0]!.toolCalls).toMatchObject([
      { name: "look", args: { q: "edited" }, result: { index: 3, content: "r" } },
    ]);
    expect(await client.request("langgraph/state", { key: "messages", start: 1, count: 1 })).toMatchObject({
      total: 5,
      values: { messages: [{ content: "changed" }] },
    });

    const origin = async (index: number) =>
      client.request("langgraph/origin", { key: "messages", messageId: (await client.messages())[index]!.id });
    expect([await origin(4), await origin(3), await origin(1)]).toMatchObject([
      { source: "loop", nodes: ["reply"], step: 1 },
      { source: "input", nodes: [] },
      { source: "update", nodes: [] },
    ]);
  });

  test("pairs reused call ids by place; trims, repairs and clears", async () => {
    const messages = [
      { role: "system", content: "rules" },
      ...[asking("0", "0"), result("0", "a"), result("0", "b")],
      ...[asking("0"), result("0", "c")],
      human("last"),
    ];
    const client = await debug(language, "chats:echo", { messages });
    const after = async (command: string, args: object) => {
      await client.go(command, args);
      const contents = await client.contents();
      await client.go("langgraph/undo");
      return contents;
    };
    const ids = (await client.messages()).map(({ id }) => id);
    expect(await after("langgraph/removeMessages", { ids: [ids[3]] })).toEqual(["rules", "calls 0", "c", "last"]);
    expect(await after("langgraph/trimMessages", { keep: 4 })).toEqual(["rules", "calls 0", "c", "last"]);
    expect(await after("langgraph/trimMessages", { keep: 2 })).toEqual(["rules", "last"]);
    expect(await after("langgraph/trimMessages", { keep: 0 })).toEqual(["rules"]);
    expect(await after("langgraph/clearMessages", {})).toEqual([]);
    await expect(client.request("langgraph/removeMessages", { ids: [ids[0]!, "x"] })).rejects.toThrow(/no message x/);
    expect((await client.request("langgraph/findings")).findings).toEqual([]);

    await client.newThread(
      { messages: [asking("a", "b"), result("a", "r"), human("hi"), result("z", "stray")] },
      false,
    );
    const { findings } = await client.request("langgraph/findings");
    expect(findings.map(({ kind }) => kind)).toEqual(["unpaired-tool-call", "unpaired-tool-call"]);
    await client.go("langgraph/repairMessages");
    expect(await client.contents()).toEqual(["hi", expect.stringMatching(/^saw/)]);
  });

  test("several lists need a key", async () => {
    const client = await debug(language, "chats:twoLists", { messages: [human("hi")] }, { stopOnEntry: false });
    await expect(client.request("langgraph/trimMessages", { keep: 0 })).rejects.toThrow(/messages, notes/);
    await client.go("langgraph/trimMessages", { keep: 0, key: "notes" });
    expect(await client.values()).toMatchObject({ messages: [{ content: "hi" }], notes: [] });
  });
});
