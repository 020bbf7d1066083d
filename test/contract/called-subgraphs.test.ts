import { describe, expect, test } from "vitest";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

const GO = { text: "go" };

describe.each(RUNNERS)("subgraphs that a function calls, in $name", (language) => {
  test("one whose state the node reads first goes on from an edit", async () => {
    const client = await debug(language, "calls:readsState", GO);
    await client.breakAt("work/sum");
    await client.go("continue");
    await client.go("langgraph/edit", { values: { text: "edited" } });
    await client.go("continue");
    expect(await client.values()).toEqual({ text: "edited sum" });
    expect(client.printed()).toEqual(["fetch", "sum"]);
  });

  test("a node that reads the history sees only its own branch, with an edit in its checkpoint's place", async () => {
    const client = await debug(language, "calls:readsHistory", GO, { stopOnEntry: false });
    expect(await client.values()).toEqual({ text: "=, go=go, go fetch=go fetch, go fetch sum=go fetch sum" });
    await client.rewindTo("sum");
    await client.go("langgraph/edit", { values: { text: "edited" } });
    await client.go("continue");
    expect(await client.values()).toEqual({ text: "=, go=go, edited=edited, edited sum=edited sum" });
  });

  test("a node finds the thread that it runs on in its graph's own checkpointer", async () => {
    const client = await debug(language, "calls:readsOwnThread", GO, { stopOnEntry: false });
    expect(await client.values()).toEqual({ text: "go fetch, look, fetch, __start__" });
    await client.rewindTo("look");
    await client.go("langgraph/edit", { values: { text: "edited" } });
    await client.go("continue");
    expect(await client.values()).toEqual({ text: "edited, look, fetch, __start__" });
  });

  test("a rewind into one of several in turn keeps the calls and answers before it, and repeats those after", async () => {
    const client = await debug(language, "calls:inTurn", GO, { stopOnEntry: false });
    await client.go("langgraph/resume", { value: "yes" });
    const paths = (await client.request("langgraph/diagram")).nodes.map(({ path }) => path);
    expect(paths).toEqual(expect.arrayContaining(["work/send", "work/fetch", "work/sum"]));

    await client.rewindTo("sum");
    await client.go("langgraph/edit", { values: { text: "edited" } });
    await client.request("langgraph/reload");
    await client.stopped();
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual({ text: "edited sum send" });
    expect(client.printed()).toEqual(["send", "fetch", "sum", "send", "sum", "send"]);

    await client.rewindTo("send");
    expect(await client.go("continue")).toBe("interrupt");
    await client.go("langgraph/resume", { value: "no" });
    expect(await client.values()).toEqual({ text: "go send no fetch sum send" });
  });

  test("a rewind into one of several abreast keeps what the others had done on that branch", async () => {
    const client = await debug(language, "calls:abreast", { topics: ["a", "b", "ask"] }, { stopOnEntry: false });
    async function rewindToWrite(text: string, edited?: string): Promise<void> {
      for (const { id, next } of await client.history()) {
        if (next[0] !== "write" || (await client.values(id)).text !== text) continue;
        await client.go("langgraph/rewind", { checkpointId: id });
        if (edited) await client.go("langgraph/edit", { values: { text: edited } });
        return;
      }
      throw new Error(`No checkpoint is before the writing of "${text}".`);
    }
    async function ran(...go: Parameters<typeof client.go>): Promise<string[]> {
      const before = client.printed().length;
      return [await client.go(...go), ...client.printed().slice(before).sort()];
    }

    await rewindToWrite("a found", "A");
    expect(await ran("continue")).toEqual(["interrupt", "write A"]);
    expect(await ran("langgraph/resume", { value: "yes" })).toEqual(["end", "write ask found yes"]);
    await rewindToWrite("b found", "B");
    expect(await ran("continue")).toEqual(["end", "write B"]);
    expect((await client.values()).texts).toEqual(["A", "B", "ask found yes"]);

    await client.rewindTo("worker");
    expect(await ran("continue")).toHaveLength(6);
    await client.go("langgraph/resume", { value: "no" });
    await rewindToWrite("b found");
    expect(await ran("continue")).toEqual(["end", "write b found"]);
    expect((await client.values()).texts).toEqual(["A", "b found", "ask found yes"]);
  });

  test("a rewind into one approves nothing that waits in another", async () => {
    const client = await debug(language, "calls:besideApproval", GO, { stopOnEntry: false });
    await client.rewindTo("sum");
    expect(await client.where("continue")).toBe("interrupt gated < waits");
    expect(client.printed()).not.toContain("gated");
    expect(await client.go("continue")).toBe("end");
    expect(client.printed().sort()).toEqual(["fetch", "gated", "sum", "sum"]);

    await client.rewindTo("sum");
    expect((await client.request("langgraph/trace")).pending).toEqual(["report", "report/sum"]);
  });

  test("one that was answered finishes its work, although one beside it has ended the node by asking", async () => {
    const client = await debug(language, "calls:bothAsk", GO, { stopOnEntry: false });
    const answer = async () => {
      const { id, value } = (await client.state()).interrupts[0]!;
      return { value, reason: await client.go("langgraph/resume", { value: "yes", interruptId: id }) };
    };
    const first = await answer();
    expect(first.reason).toBe("interrupt");
    expect(client.printed()).toEqual([`paid ${first.value}`]);
    expect((await answer()).reason).toBe("end");
    expect(client.printed().sort()).toEqual(["paid Ana", "paid Bo"]);
  });

  test("the user is told of one that is cut short, because one beside it has failed their node", async () => {
    const client = await debug(language, "calls:oneFails", GO, { stopOnEntry: false });
    expect((await client.state()).error?.message).toBe("no price");
    expect(client.output("console")).toContain("A subgraph of work was still at work");
  });
});
