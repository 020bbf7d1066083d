import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { debug } from "../support/language";
import { RUNNERS } from "./runners";

describe.each(RUNNERS)("interrupts in $name", (language) => {
  test("an approval renews the recursion budget, also after a rewind", async () => {
    const client = await debug(language, "flows:approval", {}, { stopOnEntry: false, recursionLimit: 2 });
    expect(await client.go("continue")).toBe("end");
    await client.rewindTo("b");
    expect(await client.go("continue")).toBe("interrupt");
    expect(await client.go("continue")).toBe("end");
  });

  test("interruptBefore stops for approval, and again after a rewind", async () => {
    const client = await debug(language, "flows:approval", {}, { stopOnEntry: false });
    expect(client.first).toBe("interrupt");
    expect(await client.request("langgraph/status")).toMatchObject({ awaitsApproval: true });
    await client.go("langgraph/edit", { values: { n: 1 } });
    expect(await client.where("next")).toBe("step c");

    await client.rewindTo("b");
    expect(await client.where("continue")).toBe("interrupt b");
    expect(await client.go("continue")).toBe("end");
    expect(client.printed()).toEqual(["a", "b", "b", "c"]);
  });

  test("an answer that makes its node throw stands on a retry, until the node is made to ask again", async () => {
    const client = await debug(language, "flows:picky", {}, { stopOnEntry: false });
    const good = { value: { user: { name: "Mina" } } };
    await expect(client.request("langgraph/askAgain")).rejects.toThrow("No node has failed");
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("exception");
    expect(await client.go("continue")).toBe("exception");
    await expect(client.request("langgraph/resume", good)).rejects.toThrow("Ask Again");
    expect(await client.go("langgraph/askAgain", {})).toBe("interrupt");
    expect(await client.go("langgraph/resume", good)).toBe("end");
    expect(await client.values()).toMatchObject({ log: ["other", "Mina"] });
    expect(client.printed()).toEqual(["other"]);
  });

  test("the recursion budget that an approval has renewed holds after a rewind to behind it", async () => {
    const client = await debug(language, "flows:approvalOnTheWay", {}, { stopOnEntry: false, recursionLimit: 4 });
    expect([client.first, await client.go("continue")]).toEqual(["interrupt", "end"]);
    await client.rewindTo("s2");
    expect(await client.go("continue")).toBe("end");
  });

  test("interruptAfter stops with the next node pending", async () => {
    const client = await debug(language, "flows:approvalAfter", {});
    expect(await client.where("next")).toBe("interrupt b");
    expect(await client.go("continue")).toBe("end");
    expect(client.printed()).toEqual(["a", "b"]);
  });

  test("asks again after Continue and after a rewind, and any JSON is an answer", async () => {
    const client = await debug(language, "traps:asks", {}, { stopOnEntry: false });
    expect(await client.state()).toMatchObject({ next: ["ask"], interrupts: [{ value: "Go ahead?" }] });
    expect(await client.go("continue")).toBe("interrupt");
    expect(await client.go("langgraph/resume", { value: true })).toBe("end");
    const first = await client.state();
    expect(first.values).toEqual({ log: [language.text(true)] });

    await client.rewindTo("ask");
    expect(await client.go("langgraph/resume", { value: 1 })).toBe("end");
    expect(await client.values()).toEqual({ log: ["1"] });
    await client.rewindTo("ask");
    expect(await client.go("continue")).toBe("interrupt");
    await client.go("langgraph/resume", { value: false });
    expect(await client.values()).toEqual({ log: [language.text(false)] });
    expect(await client.state(first.checkpointId!)).toEqual(first);
  });

  test("answers and finished nodes stand through an edit and a restart of the debugger", async () => {
    const place = { storage: scratchFolder(), threadId: "t" };
    const client = await debug(language, "flows:asksTwice", {}, { ...place, stopOnEntry: false });
    expect(await client.go("langgraph/resume", { value: null })).toBe("interrupt");
    await client.go("langgraph/edit", { values: { n: 7 } });
    expect(await client.state()).toMatchObject({ next: ["ask"], interrupts: [{ value: "q2" }] });
    await client.close();

    const again = await debug(language, "flows:asksTwice", undefined, place);
    expect(again.first).toBe("interrupt");
    await again.go("langgraph/resume", { value: 0 });
    expect(await again.values()).toEqual({ log: ["q1=null", "q2=0", "other"], n: 7 });
    expect(again.printed()).toEqual(["ask"]);
  });

  test("several at once are answered by id, in subgraphs too", async () => {
    const client = await debug(language, "flows:asksInParallel", {}, { stopOnEntry: false });
    const { interrupts } = await client.state();
    expect(interrupts).toMatchObject([
      { value: "top", node: "plain" },
      { value: "deep", node: "sub/inner" },
    ]);
    await expect(client.request("langgraph/resume", { value: 1 })).rejects.toThrow(/Several interrupts/);
    await expect(client.request("langgraph/resume", { value: 1, interruptId: "x" })).rejects.toThrow(/No interrupt x/);
    expect(await client.where("langgraph/resume", { value: 1, interruptId: interrupts[0]!.id })).toBe(
      "interrupt inner < sub",
    );
    expect(await client.go("langgraph/resume", { value: "" })).toBe("end");
    expect(await client.values()).toEqual({ log: ["top=1", "before", 'deep=""'] });
    expect(client.printed().filter((name) => name === "before")).toHaveLength(1);
  });

  test("an answer stands through an edit inside the subgraph that its node went on to call", async () => {
    const client = await debug(language, "flows:asksThenCalls", {}, { stopOnEntry: false });
    await client.breakAt("outer/s2");
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("function breakpoint");
    await client.go("langgraph/edit", { values: { log: ["edited"] } });
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toEqual({ log: ["yes", "edited", "s2"] });
  });
});
