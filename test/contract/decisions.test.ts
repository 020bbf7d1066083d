/** What the user decides at a stop: how the run goes on, a new answer, a removal in a subgraph, a broken call. */
import { describe, expect, onTestFinished, test } from "vitest";
import type { Client } from "../support/dap";
import { debug, type Language } from "../support/language";
import { startModelServer } from "../support/model-server";
import { HAS_CREATE_AGENT, RUNNERS } from "./runners";

const chat = { messages: ["one", "two", "three"].map((content) => ({ role: "user", content, id: content })) };
const status = (client: Client) => client.request("langgraph/status");
const count = (client: Client, name: string) => client.printed().filter((line) => line === name).length;

async function agent(language: Language<Client>, graph: string) {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  const client = await debug(language, `agents:${graph}`, undefined, { configurable: { url: server.url } });
  async function calling(amounts: number[], cutOffAt?: number) {
    server.script({ toolCalls: amounts.map((amount) => ({ name: "pay", args: { amount } })), cutOffAt });
    return client.newThread({ messages: [{ role: "user", content: "Pay" }] }, false);
  }
  return { client, server, calling };
}

describe.each(RUNNERS)("decisions in $name", (language) => {
  test("an answer and an approval keep the user's pace when asked to, and a past question takes a new answer", async () => {
    const client = await debug(language, "decisions:nested", chat);
    const answer = (value: string, keepPace = true) => client.where("langgraph/resume", { value, keepPace });
    await expect(client.request("langgraph/approve", {})).rejects.toThrow("No approval");
    expect(await client.where("next")).toBe("interrupt ask < inner < sub");
    expect(await answer("A")).toBe("interrupt c < inner < sub");
    expect(await client.where("langgraph/approve", {})).toBe("step last");

    await client.rewindTo("ask");
    expect(await client.state()).toMatchObject({
      interrupts: [],
      pastInterrupts: [{ node: "sub/inner/ask", value: "Which?", answer: "A" }],
    });
    expect(await answer("B")).toBe("step b < inner < sub");
    expect(await client.where("stepOut")).toBe("interrupt c < inner < sub");
    expect(await status(client)).toMatchObject({ pace: "stepOut" });
    expect(await client.where("langgraph/approve", {})).toBe("step last");
    expect([await client.contents(), count(client, "side")]).toEqual([expect.arrayContaining(["told B", "side"]), 1]);

    await client.rewindTo("ask");
    expect((await client.state()).pastInterrupts).toMatchObject([{ answer: "B" }]);
    await client.go("stepIn");
    expect(await answer("C")).toBe("step b < inner < sub");
    await client.rewindTo("ask");
    expect(await answer("D", false)).toBe("interrupt c < inner < sub");
    expect(await client.go("langgraph/approve", {})).toBe("end");
    const [turn] = (await client.request("langgraph/turns")).turns;
    expect(turn!.answers.map(({ value }) => value)).toEqual(["A", "B", "C", "D"]);

    await client.rewindTo("sub");
    await expect(client.request("langgraph/resume", { value: "E" })).rejects.toThrow("No interrupt");
    await client.rewindTo("__start__");
    expect((await status(client)).description).toBe("In the past, at the input");
  });

  test("a message that is removed in a subgraph goes from the graphs around it too, if asked", async () => {
    const client = await debug(language, "decisions:nested", chat, { stopOnEntry: false });
    const kept = async () =>
      (await client.contents()).filter((text) => ["one", "two", "three"].includes(text as string));
    const finish = async () => {
      while ((await client.go("continue")) !== "end");
      return kept();
    };
    const preview = await client.request("langgraph/trimMessages", { keep: 1, preview: true });
    expect(preview).toMatchObject({ removed: ["one", "two"], inParents: 2 });
    await client.go("langgraph/removeMessages", { ids: ["one"], withParents: true });
    await client.go("langgraph/clearMessages", { withParents: true });
    await client.go("langgraph/undo");
    await client.go("langgraph/removeMessages", { ids: ["two"] });
    expect(await kept()).toEqual(["three"]);
    await client.go("langgraph/resume", { value: "A" });
    expect(await finish()).toEqual(["two", "three"]);

    await client.rewindTo("b");
    await client.go("langgraph/trimMessages", { keep: 1, withParents: true });
    expect(await finish()).toEqual(["two"]);
    expect([await client.contents(), count(client, "side")]).toEqual([expect.arrayContaining(["told A", "side"]), 1]);

    await client.rewindTo("b");
    await client.go("langgraph/clearMessages", { withParents: true });
    await client.go("langgraph/undo");
    expect(await finish()).toEqual(["two", "three"]);

    await client.breakAt("sub/inner/ask");
    await client.newThread(chat, false);
    await client.go("langgraph/clearMessages", { withParents: true });
    await client.go("continue");
    await client.go("langgraph/resume", { value: "B" });
    expect([await finish(), count(client, "side")]).toEqual([[], 2]);
  });

  test.each(["suppliedStore", "ownStore"])(
    "with %s, expressions see what a node does, and change nothing",
    async (graph) => {
      const settings = { configurable: { tenant: "acme", api_key: "sk-not-shown-1234" }, context: { plan: "pro" } };
      const client = await debug(language, `decisions:${graph}`, chat, settings);
      const isPython = language.extension === "py";
      const value = async (expression: string) => (await client.request("evaluate", { expression })).result;
      const stored = isPython ? 'store.get(("notes",), "k").value["n"]' : '(await store.get(["notes"], "k")).value.n';
      await client.breakAt({ name: "last", condition: `${stored} + LIMIT == 8` });
      expect(await client.go("continue")).toBe("function breakpoint");
      expect(client.output("console")).not.toMatch(/condition/i);
      await value(isPython ? 'store.put(("notes",), "k", {"n": 2})' : 'store.put(["notes"], "k", { n: 2 })');
      const asked = [stored, 'config["configurable"]["tenant"]', 'context["plan"]', 'runtime.context["plan"]'];
      expect(await Promise.all(asked.map(value))).toEqual(["1", '"acme"', '"pro"', '"pro"']);
      expect(await value('config["configurable"]["api_key"]')).toBe('"[hidden]"');
    },
  );

  describe.each(["withToolNode", HAS_CREATE_AGENT ? "created" : "react"])("in %s", (graph) => {
    test("a malformed call is marked, and runs once it is mended", async () => {
      const { client, server, calling } = await agent(language, graph);
      const mend = async (value: string) => {
        const { argsPath } = (await client.request("langgraph/messages")).rows[1]!.toolCalls.at(-1)!;
        return client.go("langgraph/setValue", { path: ["messages", 1, ...argsPath], value });
      };
      const sent = () => JSON.stringify(server.requests.at(-1)!.messages[1]);
      await calling([1], 6);
      expect((await client.request("langgraph/messages")).rows[1]!.toolCalls).toMatchObject([
        { name: "pay", args: '{"amou', error: expect.stringMatching(/./) },
      ]);
      await expect(mend('{"amount"')).rejects.toThrow("must be JSON");
      await expect(mend("[1]")).rejects.toThrow("must be an object");
      await mend('{"amount": 5}');
      expect(await status(client)).toMatchObject({ canAskRouter: true });
      await client.go("langgraph/askRouter", {});
      while ((await client.go("continue")) !== "end");
      expect([client.printed(), sent()]).toEqual([["paid 5"], expect.stringMatching(/amount\\":\s?5/)]);

      await client.breakAt("tools");
      await calling([2, 3], 6);
      await mend('{"amount": 4}');
      await client.breakAt();
      while ((await client.go("continue")) !== "end");
      expect([client.printed().sort(), server.requests.at(-1)!.status]).toEqual([["paid 2", "paid 4", "paid 5"], 200]);
    });

    test("a repair settles a pending call as the user chooses", async () => {
      const { client, server, calling } = await agent(language, graph);
      await client.breakAt("tools");
      await calling([1, 2]);
      expect(await client.request("langgraph/repairMessages", { preview: true })).toMatchObject({
        removed: [],
        waiting: { tools: ["pay", "pay"], areNext: true },
      });
      await client.go("langgraph/repairMessages", { waiting: "drop" });
      expect([await client.contents(), (await client.state()).next]).toEqual([["Pay"], []]);
      await client.go("langgraph/undo");
      await client.go("langgraph/repairMessages", { waiting: "fail" });
      expect(await client.go("continue")).toBe("end");
      expect((await client.messages()).slice(2, 4)).toMatchObject(Array(2).fill({ type: "tool", status: "error" }));
      expect([client.printed(), server.requests.at(-1)!.status]).toEqual([[], 200]);
      if (graph === "withToolNode") return;

      // One call has finished, and its result is not yet in the state.
      await client.breakAt();
      for (const waiting of ["drop", "fail"] as const) {
        await calling([1000, 2]);
        await client.go("langgraph/repairMessages", { waiting });
        expect(await client.go("continue")).toBe("end");
        const results = (await client.messages()).filter(({ type }) => type === "tool").map(({ content }) => content);
        expect(results).toEqual(waiting === "drop" ? ["paid"] : [expect.stringContaining("interrupted"), "paid"]);
      }
      expect(client.printed()).toEqual(["paid 2", "paid 2"]);
    });
  });
});
