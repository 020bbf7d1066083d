/** Both runners hold, change, answer, fail and reuse the calls of real agents, clients and tools. */
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import type { CallRelease } from "../../src/protocol/client/held-calls";
import { IN_PROCESS } from "../support/in-process";
import { debug, TYPESCRIPT } from "../support/language";
import { startModelServer } from "../support/model-server";
import { PYTHON } from "../support/python";

const calling = (...calls: [string, object][]) => ({ toolCalls: calls.map(([name, args]) => ({ name, args })) });

describe.for([IN_PROCESS, PYTHON])("$name", (language) => {
  async function launch(graph: string) {
    const server = await startModelServer(() => "Done");
    onTestFinished(() => server.close());
    const configurable = { url: server.url, node: process.execPath };
    const client = await debug(language as typeof PYTHON, `held:${graph}`, undefined, { configurable });
    return {
      server,
      client,
      say: (content: string) => client.newThread({ messages: [{ role: "user", content }] }, false),
      held: () => client.request("langgraph/heldCall", {}),
      release: (given: CallRelease) => client.go("langgraph/releaseCall", given),
      catchFailures: () => client.request("setExceptionBreakpoints", { filters: ["failedCalls"] }),
      sent: (at = -1) => server.requests.at(at)!.messages.map(({ content }) => content),
      printed: (...lines: string[]) => expect.poll(() => client.printed()).toEqual(lines),
      marks: async () => (await client.history()).flatMap(({ byHand }) => byHand ?? []),
    };
  }

  test("an agent with middleware", async () => {
    const { server, client, say, held, release, catchFailures, sent, printed, marks } = await launch("agent");

    // Parallel calls come one at a time. An argument is corrected, a tool is out, and a third is answered.
    await client.breakAt("tool:*");
    server.script(calling(["mail", { to: "bob" }], ["weather", { city: "Oslo" }], ["weather", { city: "Rome" }]));
    expect(await say("Go")).toBe("function breakpoint");
    const verdicts: Record<string, CallRelease> = {
      '{"to":"bob"}': { input: { to: "ann", copies: 2 } },
      '{"city":"Oslo"}': { error: "503" },
      '{"city":"Rome"}': { output: "Snow" },
    };
    const stops = [];
    while (stops.length < 3) {
      const { input, ...call } = await held();
      expect(call).toMatchObject({ kind: "tool", node: "tools" });
      await expect(release({ input: { to: 5, city: 5 } })).rejects.toMatchObject({ code: "wrong-shape" });
      stops.push(await release(verdicts[JSON.stringify(input)]!));
    }
    expect(stops).toEqual(["function breakpoint", "function breakpoint", "end"]);
    await printed("mail ann 2 after Go");
    expect(sent().slice(-3)).toEqual(["Sent to ann", "Sorry: 503", "Snow"]);
    expect((await marks()).sort()).toEqual(["answered", "changed", "failed"]);
    const checkpointId = (await client.history()).find(({ byHand }) => byHand)!.id;
    expect((await client.request("langgraph/calls", { checkpointId })).calls).toContainEqual(
      expect.objectContaining({ byHand: "changed", input: { to: "ann", copies: 2 }, originalInput: { to: "bob" } }),
    );

    // A model is answered with a call, and then sent another prompt.
    await client.breakAt("model:*");
    server.requests.length = 0;
    await say("Hi");
    expect(await held()).toMatchObject({ kind: "model", name: "m", input: [{ type: "system" }, { content: "Hi" }] });
    await release({ output: { type: "ai", content: "", tool_calls: [{ name: "note", args: { text: "a" } }] } });
    const [system, ...rest] = (await held()).input as object[];
    expect(await release({ input: [{ ...system, content: "Obey." }, ...rest, { role: "user", content: "Now" }] })).toBe(
      "end",
    );
    expect(server.requests).toHaveLength(1);
    expect(sent().filter(Boolean)).toEqual(["Obey.", "Hi", "Noted", "Now"]);
    expect(await marks()).toEqual(["answered", "changed"]);

    // A condition holds a call inside a sub-agent. Failures stop before the middleware sees them.
    await client.breakAt({ name: "tool:weather", condition: 'input.city == "Bern"' });
    await catchFailures();
    client.events.splice(0, Infinity, ...client.events.filter(({ event }) => event !== "output"));
    server.script({ fault: 500 }, calling(["expert", { question: "Where?" }]));
    server.script(calling(["weather", { city: "Atlantis" }]), calling(["weather", { city: "Bern" }]));
    expect(await say("Ask")).toBe("exception");
    expect(await held()).toMatchObject({ kind: "model", error: { message: expect.stringContaining("500") } });
    expect(await release({})).toBe("exception");
    expect(await held()).toMatchObject({ name: "weather", path: "tools/tools", error: { message: "No such city" } });
    expect(await release({ input: { city: "Paris" } })).toBe("function breakpoint");
    expect((await held()).input).toEqual({ city: "Bern" });
    expect(await client.go("continue")).toBe("end");
    await printed("weather Atlantis", "weather Paris", "weather Bern");
    expect((await client.request("langgraph/findings", {})).findings).toEqual([]);
    server.script(calling(["weather", { city: "Atlantis" }]));
    expect([await say("Again"), await client.go("continue")]).toEqual(["exception", "end"]);
    expect(sent().at(-1)).toBe("Sorry: No such city");
  });

  test("a rewind reuses results, under the ids of the new calls and in a new process", async () => {
    const { server, client, say, sent, printed } = await launch("agent");
    const script = () =>
      server.script(
        calling(["mail", { to: "bob" }]),
        calling(["note", { text: "a" }]),
        calling(["weather", { city: "Oslo" }]),
      );
    const ran = ["mail bob 1 after Go", "note a", "weather Oslo"];
    script();
    await say("Go");
    const model = (await client.history()).find(({ next }) => next[0]?.startsWith("model"))!.next[0]!;
    for (const reuseToolResults of [["mail", "note"], true]) {
      await client.rewindTo(model);
      const { tools } = await client.request("langgraph/repeatedCalls", {});
      expect(tools.map(({ name }) => name)).toEqual(["mail", "note", "weather"]);
      await client.request("langgraph/configure", { reuseToolResults });
      if (reuseToolResults === true) await client.go("langgraph/reload", {});
      script();
      expect(await client.go("continue")).toBe("end");
      expect(sent().filter(Boolean).slice(2)).toEqual(["Sent to bob", "Noted", "Sun in Oslo"]);
    }
    await printed(...ran, "weather Oslo");
    expect((await client.messages()).at(-2)).toMatchObject({ artifact: { degrees: 20 } });
    expect(server.requests.map(({ status }) => status)).toEqual(Array(12).fill(200));
  });

  test("a streamed model and a tool that a node calls by hand outlast their timeouts, and Stop ends the call", async () => {
    const { server, client, say, held, release, catchFailures, sent, printed } = await launch("byHand");
    await client.breakAt("model:*", "tool:*");
    await catchFailures();
    await say("Where?");
    await release({ output: { content: "Oslo" } });
    expect(await held()).toMatchObject({ name: "weather", node: "ask", input: { city: "Oslo" } });
    await sleep(700);
    expect(await client.go("continue")).toBe("end");
    expect((await client.contents()).at(-1)).toBe("Sun in Oslo");

    server.script({ fault: 500 }, { content: "Rome at last", fault: "drop" });
    await say("Where?");
    expect(await release({ input: [{ role: "user", content: "Which city?" }] })).toBe("exception");
    expect(await release({})).toBe("exception");
    expect([sent(0), sent(1)]).toEqual([["Which city?"], ["Which city?"]]);
    await expect(release({})).rejects.toMatchObject({ code: "partly-answered" });
    expect([await client.go("continue"), (await client.request("langgraph/status")).heldCall]).toEqual([
      "exception",
      undefined,
    ]);

    await say("Where?");
    await client.go("continue");
    expect((await held()).name).toBe("weather");
    await client.close();
    await printed("weather Oslo");
  });

  test("a tool of an MCP server", async () => {
    const { server, client, say, held, release, sent } = await launch("mcp");
    await client.breakAt("tool:*");
    server.script(...[1, 2].map((a) => calling([language === PYTHON ? "add" : "math_add", { a, b: 1 }])));
    await say("Add");
    await release({ output: "Many" });
    expect((await held()).input).toEqual({ a: 2, b: 1 });
    await expect(release({ input: { a: "x", b: 1 } })).rejects.toThrow('Correct "a" (');
    expect(await release({ input: { a: 40, b: 2 } })).toBe("end");
    expect(JSON.stringify(sent().slice(-3))).toMatch(/Many.*42, call 1/);
  });
});

// A runner in the test's own process would still have the object itself.
test("a tool's Command is reused by another Node process", async () => {
  const client = await debug(
    TYPESCRIPT,
    "noting:graph",
    { messages: [] },
    { stopOnEntry: false, reuseToolResults: true },
  );
  await client.rewindTo("tools");
  await client.go("langgraph/reload", {});
  await client.go("continue");
  expect([await client.contents(), client.printed()]).toEqual([["", "Noted"], ["note"]]);
});
