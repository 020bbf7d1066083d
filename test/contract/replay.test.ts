/** A thread replays as the same on unchanged code, and a change is found at its step, in each language. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { ReplayResult } from "../../src/protocol/client/replay";
import type { Json } from "../../src/protocol/values";
import { replayText } from "../../src/session/replay/report";
import { scratchFolder } from "../support/dap";
import { kept } from "../support/kept";
import { debug, FIXTURES } from "../support/language";
import { startModelServer, type Responder } from "../support/model-server";
import { RUNNERS } from "./runners";

const language = RUNNERS[0]!;

const TODAY = new Date().toJSON().slice(0, 10);

async function record(graph: string, input: Json, respond?: Responder, script: object[] = []) {
  const server = await startModelServer(respond);
  onTestFinished(() => server.close());
  server.script(...script);
  const [knobs, storage] = [join(scratchFolder(), "knobs.json"), scratchFolder()];
  writeFileSync(knobs, "{}");
  const configurable = { url: server.url, knobs };
  const client = await debug(language, `replayed:${graph}`, input, { configurable, storage, stopOnEntry: false });

  /** It checks that nothing is called. */
  async function replay(code: object = {}, request: object = {}): Promise<ReplayResult[]> {
    const before = [server.requests.length, client.printed().length];
    writeFileSync(knobs, JSON.stringify(code));
    const { threads } = await client.request("langgraph/replay", request);
    writeFileSync(knobs, "{}");
    expect([server.requests.length, client.printed().length]).toEqual(before);
    return threads;
  }
  /** The stored thread and its kept file, on the next day. */
  async function expectSame() {
    const threads = [(await client.state()).threadId, await kept(storage, FIXTURES)];
    const results = await replay({ daysAhead: 1 }, { threads });
    expect(results.map(({ outcome, difference, problem }) => difference ?? problem ?? outcome)).toEqual([
      "same",
      "same",
    ]);
    return results;
  }
  const found = async (change: string) => {
    const { difference, problem } = (await replay({ change }))[0]!;
    return difference ? `${difference.turn} ${difference.step} ${difference.node} ${difference.kind}` : problem;
  };
  return { client, server, knobs, storage, replay, expectSame, found };
}

const calling = (...names: string[]) => ({ toolCalls: names.map((name) => ({ name, args: { text: "Oslo" } })) });

test("an agent's turns replay with their approvals, failures, sub-agents, questions and edits", async () => {
  const script = [calling("weather", "broken", "expert"), { content: "Inner" }, calling("mail"), calling("confirm")];
  const { client, expectSame, found, replay } = await record("agent", { messages: ["Hello"] }, undefined, script);
  await client.go("langgraph/resume", { value: { decisions: [{ type: "approve" }] } });
  expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
  await client.go("langgraph/trimMessages", { keep: 1 });
  await client.go("langgraph/send", { input: { messages: ["And now?"] } });
  const history = await client.history();

  const [stored] = await expectSame();
  expect(stored!.notes).toEqual([expect.stringContaining("1 model call inside tools")]);
  const model = history.find(({ nodes }) => /^model/.test(nodes[0] ?? ""))!;
  expect(await found("schema")).toBe(`1 ${model.step} ${model.nodes[0]} model-call`);
  const results = await replay({ change: "prompt", daysAhead: 1 });
  expect(replayText(results)).toMatch(
    /\[model-call\][^]*\n {2}-Be kind\.\n {2}\+Be brief\.[^]*1 thread: 1 different\./,
  );
  const { difference } = results[0]!;
  expect(difference!.message).toMatch(/messages\[0\]\.content.* is "Be brief\..*and was "Be kind\./);
  // The date and the id are no part of the diff.
  expect(difference!.actual).toBe(difference!.expected.replace("kind", "brief"));
  expect(await client.history()).toEqual(history);
});

test("a retry middleware takes a recorded failure as it took the real one", async () => {
  const faults = [{ fault: 503 }, { fault: 400 }];
  const { server, expectSame } = await record("retrying", { messages: ["Hello"] }, undefined, faults);
  expect(server.requests.slice(0, 2).map(({ status }) => status)).toEqual([503, 400]);
  await expectSame();
});

test("a reply is reused on the next day, but not for a date that the user has changed", async () => {
  const { client, server, knobs } = await record("agent", { messages: [`Book ${TODAY}`] });
  await client.request("langgraph/configure", { reuseModelReplies: true });
  writeFileSync(knobs, JSON.stringify({ daysAhead: 1 }));
  const { id } = (await client.history()).find(({ next }) => /^model/.test(next[0] ?? ""))!;
  await client.go("langgraph/rewind", { checkpointId: id });
  await client.go("continue");
  expect(server.requests).toHaveLength(1);

  await client.go("langgraph/rewind", { checkpointId: id });
  const tomorrow = new Date(Date.now() + 86_400_000).toJSON().slice(0, 10);
  await client.go("langgraph/setValue", { path: ["messages", 0, "content"], value: `Book ${tomorrow}` });
  await client.go("continue");
  expect(server.requests).toHaveLength(2);
});

const ORDER = { items: ["tea", "jam", "cake"], due: "2020-02-02" };

function slogans(): Responder {
  let count = 0;
  return ({ messages }) => {
    const text = String(messages.at(-1)!.content);
    return text !== "A slogan" ? `Re: ${text}` : ++count === 2 ? { fault: 500 } : `Slogan ${count}`;
  };
}

test("each kind of change is found at its step, beside parallel tasks, a retry and a store that has changed", async () => {
  const { client, expectSame, found, replay } = await record("order", { ...ORDER, due: TODAY }, slogans());
  await client.go("langgraph/resume", { value: "Ada" });
  expect(await client.go("langgraph/approve")).toBe("end");
  expect(await client.values()).toMatchObject({ note: "true Ada" });

  const ofRunners = {
    argument: "1 2 quote tool-call",
    error: "1 2 quote error",
    inner: "1 3 review/draft model-call",
    write: "1 1 open state",
    listing: "1 4 ship state",
    page: expect.stringContaining("ship reads orders"),
  };
  const ofHost = {
    date: "1 1 open state",
    value: "1 2 quote state",
    route: "1 3 review route",
    silent: "1 4 ship tool-call",
    twice: "1 4 ship tool-call",
    unwritten: "1 4 ship state",
    unaudited: "1 4 ship route",
  };
  // The host's own work is tested once, and only Python has threads with no context.
  const isPython = language.extension === "py";
  for (const [change, place] of Object.entries({ ...ofRunners, ...(isPython ? { pooled: "1 4 ship error" } : ofHost) }))
    expect(await found(change), change).toEqual(place);
  if (!isPython) {
    expect(await replay({ change: "value" }, { ignore: ["lines"] })).toMatchObject([{ outcome: "same" }]);
    expect(await replay({ change: "inner" }, { ignoreText: ["Write|Draft"] })).toMatchObject([{ outcome: "same" }]);
  }

  await client.newThread(ORDER, false);
  await client.go("langgraph/setValue", { path: ["note"], value: "Edited inside" });
  await client.go("langgraph/resume", { value: "Bob" });
  await expectSame();
  const { items } = await client.request("langgraph/store", {});
  expect(items.find(({ key }) => key === "visits")).toMatchObject({ value: { count: 2 } });
});

test("the functional API's tasks replay", async () => {
  const { client, expectSame, found } = await record("functional", ORDER);
  await client.go("langgraph/resume", { value: "yes" });
  await expectSame();
  expect(await found("value")).toBe("1 0 slogan state");
});

test("short random ids are no difference, and a digest that has changed is one", async () => {
  const { client, storage, expectSame, found } = await record("shortIds", { held: 1 }, slogans());
  expect(await client.values()).toEqual({ held: true });
  await expectSame();
  if (language.extension === "py") return;
  for (const change of ["digest", "constant"]) expect(await found(change), change).toBe("1 1 hold model-call");

  // Of its several plays, only the last stays in the store.
  const replay = await kept(storage, FIXTURES);
  const debugged = await debug(language, "replayed:shortIds", undefined, { storage, replay });
  expect(debugged.output()).toContain("The replay is the same as the record.");
  expect((await debugged.request("langgraph/threads", {})).threads).toHaveLength(2);
});

test.each([
  ["opaque", /"held" has a lossy value/],
  ["lossyResult", /The result of open has a lossy value/],
])("%s is never the same", async (graph, cause) => {
  const { replay } = await record(graph, { held: 1 });
  expect(await replay()).toMatchObject([{ outcome: "different", problem: expect.stringMatching(cause) }]);
});
