import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import type { Client } from "../support/dap";
import { IN_PROCESS } from "../support/in-process";
import { debug, type Language } from "../support/language";
import { PYTHON } from "../support/python";

const HANDLER = "__error_handler__charge";
const PAST_THE_TIMEOUT_MS = 400;

/** Starts a thread, and gives what has been printed and told since. */
async function begin(client: Client, start: string, ...breakpoints: string[]) {
  await client.breakAt(...breakpoints);
  const [lines, characters] = [client.printed().length, client.output("console").length];
  return {
    first: await client.newThread({ start }, false),
    printed: () => client.printed().slice(lines),
    told: () => client.output("console").slice(characters),
  };
}

describe.each<Language<Client>>([IN_PROCESS, PYTHON])("in $name", (language) => {
  test("an error handler can be stopped at, and neither it nor the failed node runs twice", async () => {
    const client = await debug(language, "handlers:graph");
    const { edges } = await client.request("langgraph/diagram");
    expect(edges.map(({ label }) => label)).toContain("on error");

    let run = await begin(client, "charge", HANDLER);
    expect(run.first).toBe("function breakpoint");
    expect(await client.state()).toMatchObject({
      next: [HANDLER],
      tasks: [{ status: "handled", error: { message: "declined" } }, { status: "pending" }],
    });
    await expect(client.request("langgraph/runNode", { node: "charge" })).rejects.toThrow("declined");
    expect(await client.go("continue")).toBe("end");
    expect(run.printed()).toEqual(["charge", "charge", "refund"]);

    run = await begin(client, "charge", HANDLER);
    await client.go("langgraph/edit", { values: { log: ["edited"] } });
    expect(await client.go("continue")).toBe("end");
    expect((await client.values()).log).toEqual(["edited", "refund, declined"]);
    expect(run.printed()).toEqual(["charge", "refund"]);

    run = await begin(client, "charge sub", "sub/second");
    await expect.poll(run.printed).toContain("refund");
    await client.go("langgraph/edit", { values: { log: ["edited"] } });
    expect(await client.go("continue")).toBe("end");
    expect(run.printed().sort()).toEqual(["charge", "first", "refund", "second"]);

    run = await begin(client, "charge ask");
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
    expect(run.printed().filter((line) => line === "charge")).toHaveLength(1);
  });

  test("a timeout holds unless a stop may come inside it, and the user is told what a stop changes", async () => {
    const client = await debug(language, "handlers:graph");
    let run = await begin(client, "sub!", "sub/second");
    await sleep(PAST_THE_TIMEOUT_MS);
    expect(await client.go("continue")).toBe("end");
    expect(run.told()).toMatch("The timeout of sub is lifted");

    run = await begin(client, "tasks", "within/second");
    await sleep(PAST_THE_TIMEOUT_MS);
    expect(await client.go("continue")).toBe("end");
    expect(run.told()).toMatch("The timeout of within is lifted");
    await client.rewindTo("second");
    expect(await client.go("continue")).toBe("end");
    expect(run.printed()).toEqual(["before", "first", "second", "after", "second", "after"]);

    run = await begin(client, "sub fail", "sub/second");
    await expect.poll(run.told).toMatch(/fail failed beside sub\. A stop .* timing/);
    expect(await client.go("continue")).toBe("exception");
    run = await begin(client, "sub fail", "fail");
    expect(await client.go("continue")).toBe("exception");
    expect(run.told()).not.toMatch("timing");

    run = await begin(client, "slow!", "slow");
    await client.go("langgraph/reload", {});
    expect(await client.go("continue")).toBe("exception");
    expect((await client.state()).error).toMatchObject({ name: "NodeTimeoutError" });
    expect(run.told()).not.toMatch("lifted");
  });
});

test("in Python, a message in a delta channel keeps its id across an interrupt", async () => {
  const client = await debug(PYTHON, "handlers:graph", { start: "reply ask" }, { stopOnEntry: false });
  const { result } = (await client.state()).tasks.find(({ name }) => name === "reply")!;
  const [{ id }] = (result as { messages: [{ id?: string }] }).messages;
  await client.go("langgraph/resume", { value: "yes" });
  expect(id).toBeDefined();
  expect(await client.messages()).toMatchObject([{ content: "Hello", id }]);
});
