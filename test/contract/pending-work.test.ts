/** What is pending follows an edit: tool calls, approvals, questions and routes. */
import { describe, expect, onTestFinished, test } from "vitest";
import type { Json } from "../../src/protocol/values";
import type { Client } from "../support/dap";
import { debug, type Language } from "../support/language";
import { startModelServer } from "../support/model-server";
import { HAS_CREATE_AGENT, RUNNERS } from "./runners";

const ask = { messages: [{ role: "user", content: "Pay" }] };
const status = (client: Client) => client.request("langgraph/status");

/** `calling` starts a thread on which the model asks to pay the amounts, and runs it up to the tools or a question. */
async function agent(language: Language<Client>, graph: string) {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  const client = await debug(language, `agents:${graph}`, undefined, { configurable: { url: server.url } });
  await client.breakAt("tools");
  async function calling(...amounts: number[]) {
    server.script({ toolCalls: amounts.map((amount) => ({ name: "pay", args: { amount } })) });
    return client.go("langgraph/send", { input: ask });
  }
  const calls = async () => (await client.messages()).findLast(({ type }) => type === "ai")!.tool_calls as Json[];
  const setInCalls = async (path: (string | number)[], value: Json) => {
    const index = (await client.messages()).findLastIndex(({ type }) => type === "ai");
    return client.go("langgraph/setValue", { path: ["messages", index, "tool_calls", ...path], value });
  };
  const removeLast = async () => client.go("langgraph/removeMessages", { ids: [(await client.messages()).at(-1)!.id] });
  const refused = () => server.requests.filter((request) => request.status !== 200);
  return { client, calling, calls, setInCalls, removeLast, refused };
}

describe.each(RUNNERS)("pending work in $name", (language) => {
  const sending = HAS_CREATE_AGENT ? ["react", "created"] : ["react"];

  test.each(["withToolNode", "handWritten", ...sending])(
    "%s runs the calls that the conversation shows",
    async (graph) => {
      const { client, calling, calls, setInCalls, removeLast, refused } = await agent(language, graph);
      await calling(1);
      await client.go("continue");
      await calling(2, 3);
      const before = await client.state();
      const { awaitsApproval } = await status(client);

      const removals = [
        removeLast,
        () => client.go("langgraph/clearMessages"),
        () => client.go("langgraph/trimMessages", { keep: 0 }),
        () => setInCalls([], []),
      ];
      for (const removal of removals) {
        await removal();
        expect(await client.state()).toMatchObject({ next: [], tasks: [] });
        expect(await status(client)).toMatchObject({
          description: "Finished",
          awaitsApproval: false,
          canAskRouter: false,
        });
        expect(await client.go("continue")).toBe("end");
        await client.go("langgraph/undo");
        expect(await client.state()).toEqual({ ...before, checkpointId: expect.any(String) });
        expect(await status(client)).toMatchObject({ awaitsApproval });
      }
      expect(client.printed()).toEqual(["paid 1"]);

      const [, second] = await calls();
      await setInCalls([], [second!, { id: "new", name: "pay", args: { amount: 4 }, type: "tool_call" }]);
      await setInCalls([1, "args", "amount"], 5);
      expect(await client.go("continue")).toBe("end");
      expect(client.printed().sort()).toEqual(["paid 1", "paid 3", "paid 5"]);

      await calling(6);
      await setInCalls([], [...(await calls()), { id: "more", name: "pay", args: { amount: 7 }, type: "tool_call" }]);
      await client.go("continue");
      await calling(8);
      await removeLast();
      expect(await client.go("langgraph/send", { input: ask })).toBe("end");
      expect(client.printed().slice(3).sort()).toEqual(["paid 6", "paid 7"]);
      const { findings } = await client.request("langgraph/findings");
      expect([refused(), findings.filter(({ kind }) => kind !== "no-checkpointer")]).toEqual([[], []]);
    },
  );

  test.each(["withToolNode", ...sending])("%s runs no call that was abandoned, or answered by hand", async (graph) => {
    const { client, calling, calls, removeLast } = await agent(language, graph);
    const append = async (...added: object[]) =>
      client.go("langgraph/edit", { values: { messages: [...(await client.messages()), ...added] as Json[] } });
    await calling(5);
    const [reply, call] = [(await client.messages()).at(-1)!, ...(await calls())];
    const abandoned = { ...reply, id: "old", tool_calls: [{ ...(call as object), id: "old", args: { amount: 900 } }] };
    await client.go("langgraph/edit", { values: { messages: [abandoned, { type: "human", content: "no" }, reply] } });
    await removeLast();
    expect([(await client.state()).next, await client.go("continue")]).toEqual([[], "end"]);

    await client.newThread();
    await calling(6);
    const [{ id }] = (await calls()) as [{ id: string }];
    await append({ type: "tool", tool_call_id: id, content: "declined" });
    expect(await client.go("continue")).toBe("end");
    expect([client.printed(), (await client.contents()).at(-1)]).toEqual([[], "You said: declined"]);
  });

  test("a tool node that takes the whole message is not left with half of it answered", async () => {
    const { client, calling, calls } = await agent(language, "withToolNode");
    await calling(1, 2);
    const [{ id }] = (await calls()) as [{ id: string }];
    const messages = [...(await client.messages()), { type: "tool", tool_call_id: id, content: "declined" }];
    await expect(client.request("langgraph/edit", { values: { messages } })).rejects.toThrow("in one edit");
  });

  test("a review on the way to the tools goes with the call or its result, and a router's own Sends follow it", async () => {
    const reviewed = await agent(language, "reviewed");
    await reviewed.client.breakAt("review");
    await reviewed.calling(1);
    await reviewed.client.go("continue");
    await reviewed.calling(2);
    await reviewed.removeLast();
    expect([await reviewed.client.go("continue"), reviewed.client.printed()]).toEqual(["end", ["paid 1"]]);
    await reviewed.calling(3);
    await reviewed.client.go("langgraph/repairMessages", { waiting: "fail" });
    expect((await reviewed.client.state()).next).toEqual(["audit"]);

    const { client, calling, calls, setInCalls, refused } = await agent(language, "spreading");
    await calling(3, 4);
    await setInCalls([1, "args", "amount"], 5);
    await setInCalls([], (await calls()).slice(1));
    expect([await client.go("continue"), client.printed(), refused()]).toEqual(["end", ["paid 5"], []]);
  });

  test.each(sending)("in %s a call that has run does not run again when another is removed", async (graph) => {
    const { client, calling, calls, setInCalls, removeLast, refused } = await agent(language, graph);
    await calling(1000, 2);
    expect(await client.go("continue")).toBe("interrupt");
    await removeLast();
    expect(await client.state()).toMatchObject({ next: [], interrupts: [] });
    await client.go("langgraph/undo");
    expect(await client.state()).toMatchObject({ next: ["tools"], interrupts: [{ value: "Really pay 1000?" }] });

    await expect(setInCalls([1, "args", "amount"], 7)).rejects.toThrow("has already run");
    await setInCalls([0, "args", "amount"], 2000);
    await expect(client.request("langgraph/resume", { value: true })).rejects.toThrow("Ask Again");
    await setInCalls([], (await calls()).slice(1));
    expect(await client.go("continue")).toBe("end");
    expect([client.printed(), refused()]).toEqual([["paid 2"], []]);
    expect((await client.messages()).map(({ type }) => type)).toEqual(["human", "ai", "tool", "ai"]);
  });

  test.each(sending)("in %s a call that ran after an edit does not run again after its undo", async (graph) => {
    const { client, calling, calls, setInCalls } = await agent(language, graph);
    await calling(1, 1000, 3);
    await setInCalls([], (await calls()).slice(0, 2));
    expect(await client.go("continue")).toBe("interrupt");
    await client.go("langgraph/undo");
    await client.go("continue");
    expect(client.printed()).toEqual(["paid 1", "paid 3"]);
  });

  test.each(HAS_CREATE_AGENT ? ["approving"] : [])("in %s the approval follows its calls", async (graph) => {
    const { client, calling, calls, setInCalls, removeLast, refused } = await agent(language, graph);
    await client.breakAt();
    const approve = (count: number) =>
      client.go("langgraph/resume", { value: { decisions: Array(count).fill({ type: "approve" }) } });
    const card = async () => JSON.stringify((await client.state()).interrupts);
    expect(await calling(11, 22)).toBe("interrupt");
    const asked = await card();
    await setInCalls([0, "args", "amount"], 33);
    expect(await card()).toMatch(/"amount":33.*"amount":22/);
    expect(await card()).not.toMatch(/\b11\b|outdated/);
    expect((await card()).match(/requires approval/g)).toHaveLength(2);
    await client.go("langgraph/undo");
    expect(await card()).toBe(asked);
    await setInCalls([1, "args", "amount"], 44);
    expect(await approve(2)).toBe("end");
    expect(client.printed().sort()).toEqual(["paid 11", "paid 44"]);

    await calling(55, 66);
    await setInCalls([], (await calls()).slice(1));
    expect((await client.state()).interrupts).toMatchObject([{ outdated: true }]);
    await expect(approve(2)).rejects.toThrow("Ask Again");
    expect(await client.go("langgraph/askAgain")).toBe("interrupt");
    expect(await card()).not.toMatch(/\b55\b|outdated/);

    await removeLast();
    expect(await client.state()).toMatchObject({ next: [], interrupts: [] });
    expect(await client.go("continue")).toBe("end");

    // An edit after the card's own Edit is the newer one.
    await client.breakAt("tools");
    await calling(1);
    const edited = { name: "pay", args: { amount: 50 } };
    await client.go("langgraph/resume", {
      value: { decisions: [{ type: "edit", edited_action: edited, editedAction: edited }] },
    });
    await setInCalls([0, "args", "amount"], 7);
    await client.breakAt();
    await client.go("continue");
    expect(client.printed().at(-1)).toBe("paid 7");

    // Before it has asked, and with calls that were answered long ago as the last.
    await client.newThread();
    await calling(77);
    await approve(1);
    await client.go("langgraph/removeMessages", { ids: [(await client.messages()).at(-1)!.id] });
    const { nodes } = await client.request("langgraph/diagram");
    await client.breakAt(nodes.find(({ name }) => name.endsWith("after_model"))!.name);
    expect(await calling(88)).toBe("function breakpoint");
    await client.breakAt();
    await removeLast();
    expect(await client.go("continue")).toBe("end");
    expect([client.printed().slice(3), refused()]).toEqual([["paid 77"], []]);
  });

  test.each(["confirms", "confirmsInside"])(
    "in %s a question says that an edit has put it out of date",
    async (graph) => {
      const client = await debug(language, `agents:${graph}`, { amount: 1200, note: "a" }, { stopOnEntry: false });
      const [question] = (await client.state()).interrupts;
      await client.go("langgraph/edit", { values: { amount: 99 } });
      expect((await client.state()).interrupts).toEqual([{ ...question, outdated: true }]);
      await expect(client.request("langgraph/resume", { value: "yes" })).rejects.toThrow(/edited since.*Ask Again/);
      await client.go("langgraph/undo");
      expect([(await client.state()).interrupts, (await status(client)).canAskAgain]).toEqual([[question], false]);

      await client.go("langgraph/route", { next: ["__end__"] });
      expect((await client.state()).interrupts).toEqual([]);
      await client.go("langgraph/undo");
      await client.go("langgraph/edit", { values: { amount: 99 } });
      expect(await client.go("langgraph/askAgain")).toBe("interrupt");
      expect((await client.state()).interrupts).toEqual([{ ...question, value: "Pay 99.00?" }]);

      // It does not quote the note, so a client that knows better may still answer.
      await client.go("langgraph/edit", { values: { note: "b" } });
      expect(await status(client)).toMatchObject({ canAskAgain: true });
      await client.go("langgraph/resume", { value: "yes" });
      expect((await client.values()).log).toEqual(["yes to 99"]);
    },
  );

  test("a router chooses again on the edited state, and what an edge or a Command chose stays", async () => {
    const client = await debug(language, "agents:routed", { amount: 5 });
    await client.go("next");
    async function reroute(amount: number) {
      await client.go("langgraph/edit", { values: { amount } });
      expect((await status(client)).canAskRouter).toBe(true);
      await client.go("langgraph/askRouter");
      expect((await status(client)).canAskRouter).toBe(false);
      const { next } = await client.state();
      expect(next).toContain("told");
      return next.filter((name) => name !== "told").sort();
    }
    async function outcome() {
      const { checkpointId } = await client.state();
      await client.go("continue");
      const { log } = await client.values();
      await client.go("langgraph/rewind", { checkpointId: checkpointId! });
      return log;
    }
    expect((await status(client)).canAskRouter).toBe(false);
    expect([await reroute(200), await outcome()]).toEqual([
      ["audit", "part", "part"],
      ["audit", "part 0", "part 1"],
    ]);
    expect([await reroute(0), await outcome()]).toEqual([["audit"], ["audit", "late"]]);
    expect([await reroute(7), await outcome()]).toEqual([
      ["audit", "small"],
      ["audit", "small"],
    ]);

    await client.go("langgraph/edit", { values: { amount: -1 } });
    const history = await client.history();
    await expect(client.request("langgraph/askRouter")).rejects.toThrow(/router after "check" threw .*no refunds/);
    expect(await client.history()).toEqual(history);
    await client.go("langgraph/undo");
    expect((await status(client)).canAskRouter).toBe(false);
  });
});
