/** The supervisor, swarm and MCP packages, with the real ChatOpenAI and a real MCP server. */
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test, vi } from "vitest";
import * as teams from "../fixtures/teams/teams";
import { afterFile } from "../support/after-file";
import { debug, FIXTURES, TYPESCRIPT, type Language } from "../support/language";
import { startModelServer, type ModelServer, type Responder } from "../support/model-server";
import { PYTHON, PYTHON_EXECUTABLE, WARM } from "../support/python";
import { QUICK_LANGUAGES } from "../support/quick-languages";

const FOLDER = join(FIXTURES, "teams");
const INPUT = { messages: [{ role: "user", content: "Add twice." }] };

/** It hands off once, and adds twice. */
const respond: Responder = ({ messages, tools = [] }) => {
  const name = tools[0]!.function.name;
  const made = messages.flatMap(({ tool_calls = [] }) => tool_calls).filter((call) => call.function.name === name);
  const adds = name.endsWith("add");
  if (made.length >= (adds ? 2 : 1)) return `Done after ${messages.length} messages.`;
  return { toolCalls: [{ name, args: adds ? { a: 2, b: made.length } : {}, id: `${name}_${made.length}` }] };
};

const withoutIds = (data: unknown): unknown =>
  JSON.parse(JSON.stringify(data).replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g, "ID"));

let server: ModelServer;
let env: Record<string, string>;

beforeAll(async () => {
  server = await startModelServer(respond);
  afterFile(() => server.close());
  env = { ...server.env, NODE: process.execPath };
});

async function python(script: string, ...args: string[]): Promise<unknown> {
  const options = { env: { ...process.env, ...env } };
  return JSON.parse(
    (await promisify(execFile)(PYTHON_EXECUTABLE, [...WARM, join(FOLDER, script), ...args], options)).stdout,
  );
}

async function plainMessages(language: Language, name: string): Promise<unknown> {
  if (language === PYTHON) return python("teams.py", name);
  for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value);
  const made = await teams[name]();
  const { messages } = await (made.compile?.() ?? made).invoke(INPUT);
  for (const adapter of teams.adapters.splice(0)) await adapter.close();
  return messages.map(({ type, content }) => [type, content]);
}

let taken = 0;
const takeRequests = () => server.requests.slice(taken, (taken = server.requests.length)).map(({ body }) => body);

describe.each(QUICK_LANGUAGES)("$name", (language) => {
  const ofPython = [
    ["mcpSession", "tools"],
    ["supervisorOfMcp", "math/tools"],
  ];
  test.each([
    ["supervisor", "math/tools"],
    ["swarm", "math/tools"],
    ["mcp", "tools"],
    ...(language === PYTHON ? ofPython : []),
  ])("%s is drawn, stepped and run again as a plain run goes", async (name, toolNode) => {
    takeRequests();
    const plain = withoutIds([await plainMessages(language, name), takeRequests()]);
    // An MCP client starts a process, which ends with a real runner.
    const runner = name === "mcp" && language !== PYTHON ? TYPESCRIPT : language;
    const client = await debug(runner, `teams/teams:${name}`, INPUT, { env });
    const outcome = async () => (await client.messages()).map(({ type, content }) => [type, content]);
    expect((await client.request("langgraph/diagram")).nodes.map(({ path }) => path)).toContain(toolNode);

    const stops = [];
    while ((await client.go("stepIn")) === "step")
      stops.push((await client.frames()).map(({ name }) => name).reverse());
    expect(stops.filter((stop) => stop.join("/") === toolNode)).toHaveLength(2);
    expect(withoutIds([await outcome(), takeRequests()])).toEqual(plain);
    expect((await client.request("langgraph/findings")).findings).toEqual([]);

    const first = await outcome();
    const { id } = (await client.history()).findLast(({ next }) => /model|agent/.test(next.join()))!;
    await client.go("langgraph/rewind", { checkpointId: id });
    expect([await client.go("continue"), withoutIds(await outcome())]).toEqual(["end", withoutIds(first)]);
  });

  test("a tool whose MCP session the factory has closed says so, and the graph gets the client's own error", async () => {
    takeRequests();
    // Python's agent lets a tool's error through, and JavaScript's shows it to the model.
    const plain = language === PYTHON ? undefined : [await plainMessages(language, "mcpClosed"), takeRequests()];
    const client = await debug(language, "teams/teams:mcpClosed", INPUT, { env });
    const said =
      /MCP session is closed\. .*the factory that built the graph closed it .*(yields the graph|Leave the client open)/;
    expect(await client.go("continue")).toBe(plain ? "end" : "exception");
    if (plain) {
      const messages = (await client.messages()).map(({ type, content }) => [type, content]);
      expect([messages, takeRequests()]).toEqual(plain);
      expect((await client.request("langgraph/findings")).findings[0]?.message).toMatch(said);
      await client.go("stepBack");
    } else {
      const error = { name: "ClosedResourceError", message: expect.stringMatching(said) };
      expect([(await client.state()).error, takeRequests().length]).toMatchObject([error, 1]);
    }
    const { calls } = await client.request("langgraph/calls", { pending: !plain });
    expect(calls[0]!.error?.message).toMatch(said);
  });
});

test("Python awaits a graph just when something in it is only async", async () => {
  const verdicts = Object.entries((await python("hidden_async.py")) as object);
  expect(verdicts).toHaveLength(9);
  expect(verdicts).toEqual(verdicts.map(([name]) => [name, name.startsWith("async")]));
});
