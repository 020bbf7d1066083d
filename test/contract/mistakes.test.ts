/** The findings for what LangGraph keeps quiet about. Each case is a thread of one graph, entered at the node of its name. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Finding } from "../../src/protocol/client/findings";
import { marksOf } from "../../webview/graph/diagram/marks";
import { scratchFolder, type Client } from "../support/dap";
import { debug, FIXTURES } from "../support/language";
import { RUNNERS } from "./runners";

const findingsOf = async (client: Client) => (await client.request("langgraph/findings")).findings;
const lastTask = async (client: Client, node: string) => {
  const checkpointId = (await client.history()).findLast(({ nodes }) => nodes.includes(node))!.id;
  return (await client.request("langgraph/changes", { checkpointId })).tasks.find(({ name }) => name === node);
};

describe.each(RUNNERS)("$name", (language) => {
  const path = join(FIXTURES, `mistakes.${language.extension}`);
  const lines = readFileSync(path, "utf8").split("\n");
  const lineOf = (mark: string) => lines.findIndex((line) => line.endsWith(`# ${mark}`)) + 1;
  // In process, Vitest's transform moves the lines. The command line's test has TypeScript's.
  const at = (mark: string) => ({ path, ...(language.extension === "py" && { line: lineOf(mark) }) });
  const found = (kind: Finding["kind"], node: string | undefined, message: RegExp, rest: object = {}) => ({
    kind,
    ...(node && { node }),
    message: expect.stringMatching(message),
    ...rest,
  });

  async function check(client: Client, name: string, reason: string | undefined, expected: object[]): Promise<void> {
    const stopped = await client.newThread({ case: name }, false);
    const findings = await findingsOf(client);
    expect.soft({ name, stopped, findings }).toMatchObject({ name, stopped: reason ?? stopped, findings: expected });
  }

  test("each mistake is a finding that says what to do, at its line", async () => {
    const client = await debug(language, "mistakes:cases");
    await check(client, "misspelt", "end", [
      found("unknown-key", "misspelt", /dropped.*Did you mean "result"\?/, { key: "reslut", source: at("misspelt") }),
    ]);
    expect((await client.history()).at(-1)).toMatchObject({ nodes: ["misspelt"], findings: [{ key: "reslut" }] });
    await check(client, "commands", "end", [
      found("unknown-key", "commands", /Add the key/, { key: "colour", source: at("colour") }),
      found("unknown-node", "commands", /"finnish".*Did you mean "finish"\?/, { source: at("finnish") }),
    ]);
    await check(client, "toolCommand", "end", [
      found("unknown-key", "tools", /^The tool "misspell"/, {
        key: "resutl",
        ...(language.extension === "py" && { source: at("resutl") }),
      }),
    ]);
    await check(client, "inPlace", "end", [found("unknown-key", "inPlace", /"answr"/, { source: at("inPlace") })]);
    await check(client, "bareMessage", "end", [found("unknown-key", "bareMessage", /under "messages"/)]);
    await check(client, "parent", "end", [
      found("unknown-key", "handUp", /"parent\/handUp".*parent graph/, { key: "draft2", source: at("handUp") }),
      found("unknown-node", "handUp", /"nowhere".*parent graph/, { source: at("handUp") }),
    ]);
    await check(client, "deep", "end", [found("unknown-key", "bottom", /"deep\/middle\/bottom".*"draft"\?/)]);
    await check(client, "openRouter", "end", [found("unknown-node", "openRouter", /^The router.*ignored.*"finish"\?/)]);
    await check(client, "Misspelt", "end", [found("unknown-node", undefined, /at the start.*"misspelt"\?/)]);
    // LangGraph.js refuses such a Send, and Python's drops it.
    await check(client, "send", undefined, [found("unknown-node", "send", /"finnish".*"finish"\?/)]);
    await check(client, "noAnswer", "exception", [found("unknown-node", "noAnswer", /on every path/)]);
    await check(client, "conflict", "exception", [
      found("conflicting-writes", "left", /as "right".*reducer/, { key: "result" }),
      found("conflicting-writes", "right", /as "left"/, { key: "result" }),
    ]);
    await check(client, "toolConflict", "exception", [
      found("conflicting-writes", "tools", /2 times/, { key: "result" }),
    ]);
    await check(client, "swallowModel", "end", [
      found("caught-error", "swallowModel", /the model .* threw .*400 too long/, { source: at("swallowModel") }),
    ]);
    await check(client, "swallowTool", "end", [found("caught-error", "swallowTool", /"broken" threw .*no such order/)]);
    await check(client, "swallowSubgraph", "end", [
      found("caught-error", "swallowSubgraph", /subgraph threw .*quota\./),
    ]);
    await check(client, "besideFallback", "end", [
      found("caught-error", "besideFallback", /"broken" threw .*order\. /),
    ]);
    await check(client, "likeTarget", "end", [found("unknown-key", "likeTarget", /"finish"/)]);
    await check(client, "badArgument", "end", [found("caught-error", "badArgument", /"reserve" threw .*nights/)]);
    await check(client, "toolInTool", "end", [found("caught-error", "tools", /"broken" threw/)]);
    await check(client, "swallowLimit", "end", [found("caught-error", "swallowLimit", /Recursion limit of 2/)]);
    await check(client, "swallowInterrupt", "end", [
      found("caught-interrupt", "swallowInterrupt", /never asked/, { source: at("swallowInterrupt") }),
    ]);
    await check(client, "swallowInner", "end", [found("caught-interrupt", "swallowInner", /"swallowInner\/ask"/)]);
    await check(client, "leave", "end", [found("goto-and-edge", "leave", /"finish" as well/, { source: at("leave") })]);
    expect(await lastTask(client, "leave")).toMatchObject({ goto: ["__end__"] });

    await check(client, "loop", "end", Array(3).fill(found("unknown-key", "loop", /"count"/)));
    expect(client.output("console").match(/Warning: "loop" returned the key "count"/g)).toHaveLength(1);
  });

  test("a router's failure is the router's, and a finding is listed once through edits, retries and a reopening", async () => {
    const thread = { storage: scratchFolder() };
    const client = await debug(language, "mistakes:cases", undefined, thread);
    await check(client, "routerThrows", "exception", []);
    expect(client.bodies("stopped").at(-1)!.description).toMatch(/^The router after routerThrows threw/);

    const wrong = [
      found("unknown-node", "mapped", /"refund".*It can answer "done", "stop"/, { source: at("classify") }),
    ];
    await check(client, "mapped", "exception", wrong);
    expect(client.bodies("stopped").at(-1)!.description).toBe('The router classify after mapped answered "refund"');
    expect(await client.state()).toMatchObject({
      error: { source: at("classify"), router: { answer: "refund", targets: ["done", "stop"] } },
      tasks: [{ routerAnswers: ["refund"] }],
    });
    const diagram = await client.request("langgraph/diagram", {});
    const marks = marksOf(diagram, await client.request("langgraph/trace", {}));
    const mapped = diagram.nodes.find(({ key }) => key === "mapped")!.id;
    expect([
      marks.nodes.get(mapped)!.state,
      diagram.edges.filter(({ id }) => marks.edges.get(id) === "failed"),
    ]).toMatchObject(["routerFailed", [{ label: "done" }, { label: "stop" }]]);
    await client.go("langgraph/edit", { values: { n: 1 } });
    expect(await findingsOf(client)).toMatchObject(wrong);
    expect(await client.go("continue")).toBe("exception");
    expect(await findingsOf(client)).toMatchObject(wrong);

    await check(client, "deep", "end", [{ key: "darft" }]);
    const onBranch = async () => (await client.request("langgraph/findings", { onBranch: true })).findings;
    await client.rewindTo("deep");
    expect(await onBranch()).toMatchObject([{ key: "darft" }]);
    expect(await client.go("langgraph/send", { input: { case: "goto" }, stopOnEntry: false })).toBe("end");
    expect([await onBranch(), await findingsOf(client)]).toMatchObject([[], [{ key: "darft" }]]);

    await check(client, "besideQuestion", "interrupt", [{ key: "reslut" }]);
    const { threadId } = await client.state();
    await client.close();
    const reopened = await debug(language, "mistakes:cases", undefined, { ...thread, threadId });
    await reopened.go("langgraph/edit", { values: { case: "edited" } });
    expect(await reopened.go("langgraph/resume", { value: "yes" })).toBe("end");
    expect(await findingsOf(reopened)).toMatchObject([
      { key: "reslut", checkpointId: (await reopened.state()).checkpointId },
    ]);
  });

  test("correct graphs raise none, and a retried node keeps its attempts' errors", async () => {
    const client = await debug(language, "mistakes:cases");
    for (const name of ["privateKeys", "passedOn", "echo", "recovered", "toolError", "handsOver", "goto", "sameEdge"])
      await check(client, name, "end", []);
    await check(client, "gotoMany", "end", []);
    await check(client, "counting", "end", []);
    expect(await client.values()).toMatchObject({ n: 1 });
    await check(client, "rethrows", "exception", []);
    await check(client, "answered", "interrupt", []);
    expect([await client.go("langgraph/resume", { value: "yes" }), await findingsOf(client)]).toEqual(["end", []]);
    await check(client, "retried", "end", []);
    const failure = { message: expect.stringContaining("400 too long") };
    expect(await lastTask(client, "retried")).toMatchObject({ attempts: 3, earlierErrors: [failure, failure] });
  });

  test("a task of the functional API and its entrypoint share no finding", async () => {
    const client = await debug(language, "mistakes:functional", {}, { stopOnEntry: false });
    expect(await findingsOf(client)).toMatchObject([{ kind: "no-checkpointer", node: "confirm" }]);
    expect(await client.go("langgraph/resume", { value: "yes" })).toBe("end");
    // In LangGraph.js a task's error ends the run, whoever catches it.
    const caught =
      language.extension === "py" ? [found("caught-error", "functional", /"lookUp" threw .*not found/)] : [];
    expect(await findingsOf(client)).toMatchObject([...caught, { kind: "no-checkpointer", node: "confirm" }]);
  });
});
