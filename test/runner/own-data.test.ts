import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { startClient } from "../support/dap";
import { attributesFor, debug } from "../support/languages";
import { QUICK_LANGUAGES } from "../support/quick-languages";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";
import { callAt, fixture, startRunner } from "./runner";

/** What each of two turns adds to the log in a plain run. */
function plainTurns(graph: string): unknown[][] {
  return JSON.parse(
    execFileSync(PYTHON_EXECUTABLE, [...WARM, fixture(PYTHON, "own_data"), graph], { encoding: "utf8" }),
  );
}

describe.each(QUICK_LANGUAGES)("the user's own checkpointer and store in $name", (language) => {
  test("a subgraph on a thread of its own is stepped into, and its checkpointer is not written", async () => {
    const client = await debug(language, "runner/own_data:graph", {});
    await client.request("langgraph/runNode", { node: "outer" });
    expect(await client.where("stepIn")).toBe("step first < outer");
    expect(await client.where("next")).toBe("step second < outer");
    expect((await client.values()).log).toEqual(expect.arrayContaining(["asked", "first"]));
    expect(await client.where("stepIn")).toBe("step deep < second < outer");
    expect(await client.go("continue")).toBe("end");
    expect(client.printed()).toEqual([]);
  });

  test("a node that runs alone reads both, sees its own writes, and leaves none", async () => {
    const client = await debug(language, "runner/own_data:stored", {});
    const alone = async (node: string) => (await client.request("langgraph/runNode", { node })).update;
    expect(await alone("scribble")).toEqual({ log: ["direct:", "kept:old,new"] });
    expect(await alone("look")).toEqual({ log: ["dropped:", "kept:old"] });
    expect(await client.go("continue")).toBe("end");
    expect(await alone("look")).toEqual({ log: ["direct:", "kept:old,new,new"] });
    expect(client.printed()).toEqual([]);
  });

  test("nor does a router that runs alone leave any", async () => {
    const runner = await startRunner(language, fixture(language, "own_data"));
    await runner.load("stored");
    const before = await runner.request("listStore", {});
    expect(await runner.request("route", callAt("scribble", {}))).toEqual({ targets: ["__end__"] });
    expect(await runner.request("listStore", {})).toEqual(before);
  });
});

describe("a Python subgraph on a thread of its own", () => {
  test("remembers its calls as in a plain run, also after a rewind and in a new process", async () => {
    const [first, second] = plainTurns("graph") as [string[], string[]];
    expect(second).toEqual(["earlier asked first asked first"]);
    const attributes = attributesFor(PYTHON, "runner/own_data:graph", { input: {}, stopOnEntry: false });
    const client = startClient();
    await client.launch(attributes);
    const { update } = await client.request("langgraph/runNode", { node: "outer" });
    expect(update).toEqual({ log: second });
    await client.go("langgraph/send", { input: {}, stopOnEntry: true });
    const checkpointId = (await client.state()).checkpointId!;
    const goOn = async (): Promise<void> => {
      expect(await client.go("continue")).toBe("end");
      expect((await client.values()).log).toEqual([...first, ...second]);
      await client.go("langgraph/rewind", { checkpointId });
    };
    await goOn();
    await goOn();
    await client.go("langgraph/reload", {});
    await goOn();
    expect(client.printed()).toEqual([]);
  });

  test("goes on after the run, if its node has not waited for it", async () => {
    const client = await debug(PYTHON, "runner/own_data:forgetful", {}, { stopOnEntry: false });
    expect(client.first).toBe("end");
    await expect.poll(() => client.printed()).toEqual(["ended"]);
  });

  test("can be asked, read, updated, resumed and deleted by its node, on any thread", async () => {
    const client = await debug(PYTHON, "runner/own_data:awkward", {}, { stopOnEntry: false });
    expect(client.first).toBe("end");
    expect(await client.go("langgraph/send", { input: {} })).toBe("end");
    expect((await client.values()).log).toEqual(plainTurns("awkward").flat());
    expect(client.printed()).toEqual([]);
  });
});
