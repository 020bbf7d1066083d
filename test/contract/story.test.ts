/** What the timeline tells of a run, where a text came and went, and who wrote a value. */
import { describe, expect, onTestFinished, test } from "vitest";
import type { HistoryEntry } from "../../src/protocol/client/history";
import { debug } from "../support/language";
import { startModelServer, type Reply } from "../support/model-server";
import { found, rowsOf, told } from "../support/stories";
import { HAS_CREATE_AGENT, RUNNERS } from "./runners";

const says = (content: string) => ({ messages: [{ role: "user", content }] });

async function onModel(...replies: (Reply | string)[]) {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  server.script(...replies);
  return { configurable: { url: server.url }, stopOnEntry: false };
}

describe.each(RUNNERS)("the story in $name", (language) => {
  const isPython = language.extension === "py";

  test("tells each step, and finds a text and a value's writer", async () => {
    const input = { ...says("Plan my trip"), budget: 5, plan: { city: "Rome", days: 2 } };
    const client = await debug(language, "stories:trip", input, await onModel("Go by night."));
    const asking = client.bodies<HistoryEntry>("langgraph/checkpoint").at(-1)!;
    const changes = () => client.bodies<HistoryEntry>("langgraph/checkpointChanged");
    const changed = () => (changes().findLast(({ id }) => id === asking.id) ?? asking).story.unfinished;
    expect([changed()!.nodes, told(changed()!.happenings)]).toEqual([["confirm"], "question: Book it?"]);
    expect(await found(client, "book it")).toEqual(["confirm at question"]);
    await client.go("langgraph/resume", { value: "yes" });
    expect(changed()).toBeUndefined();

    const history = await client.history();
    const lookup = isPython ? "LookupError" : "Error";
    const rows = rowsOf(history);
    expect(rows.filter((row) => !row.startsWith("visit/"))).toEqual([
      '> Plan my trip · budget: 5, plan: {"city": "Rome", "days": 2}',
      'choose: → visit ×2 | budget 5 → 4 | plan.city "Rome" → "Paris" | +2 notes: "Straße 7", "a \\"b\\"\\nc" | Go by night.',
      'visit: [sight: "Louvre"] +1 notes: "saw Louvre" | [sight: "Orsay"] +1 notes: "saw Orsay"',
      'ask: lookup("CDG")',
      'byHand: lookup("CDG") = Roissy',
      `careless: ! search("atlantis") = ${lookup}: no such city`,
      `flaky: → forget | ! attempt 1: ${isPython ? "ConnectionError" : "Error"}: busy`,
      'forget: dropped 2 messages: ai lookup("CDG") · tool Roissy',
      "confirm: question: Book it? | answer: yes | Booked for Roissy: yes",
    ]);
    expect(rows.filter((row) => row.startsWith("visit/>")).sort()).toEqual([
      'visit/> sight: "Louvre"',
      'visit/> sight: "Orsay"',
    ]);
    const announced = [
      ...client.bodies<HistoryEntry>("langgraph/checkpoint"),
      ...client.bodies<HistoryEntry>("langgraph/checkpointChanged"),
    ];
    expect([...new Map(announced.map((entry) => [entry.id, entry])).values()]).toEqual(history);
    expect(await client.request("langgraph/status")).toMatchObject({ threadPreview: "Plan my trip" });

    const searches = {
      "my TRIP": ["null at messages[0]", "choose at prompt of m"],
      rome: ["null at plan.city", "lost by choose at plan.city"],
      STRASSE: ["choose at notes[0]"],
      'A "b"\nc': ["choose at notes[1]"],
      trains: ["choose at prompt of m"],
      "by night": ["choose at reply of m"],
      "saw orsay": ["visit/look at notes[0]"],
      louvre: ["choose at input of visit"],
      "orsay closes": ["visit/look at draft", "lost by visit at draft of the subgraph"],
      roissy: ["byHand at messages[2]", "confirm at messages[1]", "lost by forget at messages[2]"],
      "no such": ["careless at error"],
      human: [],
      c1: [],
    };
    for (const [text, hits] of Object.entries(searches)) expect(await found(client, text), text).toEqual(hits);

    const writer = async (key: string, ...path: (string | number)[]) => {
      const { nodes, source } = await client.request("langgraph/origin", { key, path });
      return nodes.join() || source;
    };
    await client.go("langgraph/edit", { values: { budget: 9 } });
    expect(await writer("budget")).toBe("update");
    await client.go("langgraph/undo");
    expect(
      await Promise.all([writer("budget"), writer("plan", "city"), writer("plan", "days"), writer("notes", 3)]),
    ).toEqual(["flaky", "choose", "input", "visit/look"]);
    expect(rowsOf(await client.history()).slice(-2)).toEqual(["update: budget 4 → 9", "update: budget 9 → 4"]);
  });

  test.runIf(HAS_CREATE_AGENT)("folds an agent's hooks, and names the agent that a tool calls", async () => {
    const calling = (name: string, args: object): Reply => ({ toolCalls: [{ name, args }] });
    const launch = await onModel(
      calling("delegate", { job: "Weather?" }),
      calling("search", { city: "paris" }),
      "It is dry.",
      "Pack light.",
    );
    const client = await debug(language, "stories:lead", says("What to wear?"), launch);
    await client.go("langgraph/resume", { value: { decisions: [{ type: "approve" }] } });
    const model = isPython ? "model" : "model_request";
    expect(rowsOf(await client.history())).toEqual([
      "> What to wear?",
      `${model}: delegate("Weather?")`,
      'HumanInTheLoopMiddleware.after_model: question: Approve delegate("Weather?")? | answer: approve',
      "tools/scout> Weather?",
      `tools/${model}: search("paris")`,
      'tools/tools: search("paris") = Sunny in paris',
      `tools/${model}: It is dry.`,
      'tools: delegate("Weather?") = It is dry.',
      `${model}: Pack light.`,
    ]);
    expect(await found(client, "to wear")).toEqual(["null at messages[0]", `${model} at prompt of m`]);
    expect(await found(client, "trains")).toEqual([`${model} at prompt of m`, `${model} at prompt of m`]);
    expect(await found(client, "sunny")).toEqual([
      "tools/tools at messages[2]",
      `tools/${model} at prompt of m`,
      "lost by tools at messages[2] of the subgraph",
    ]);
  });

  test("tells the calls of the functional API", async () => {
    const client = await debug(language, "stories:functional", 21, { stopOnEntry: false });
    expect(rowsOf(await client.history())).toEqual([
      "> 21",
      "functional: returned 85 | double(21) → 42 | double(42) → 84",
    ]);
    expect(await found(client, "84")).toEqual(["double at result of double"]);
  });
});
