import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { project } from "../../projects/scratch";
import { CLI, type Client } from "../../support/dap";
import { LANGUAGES } from "../../support/languages";
import type { ModelServer } from "../../support/model-server";
import { PYTHON } from "../../support/python";
import { Copy, runTests, startNumberingServer } from "./support";

/** Every credential has it, at both ends. */
const SECRET = /hush/i;

const SETTINGS = {
  configurable: { api_key: "hush-launched-hush", headers: { "x-team": "hush-header-hush" }, user_id: "mina-12345" },
  context: { store: "redis://mina:hush-context-hush@cache" },
};

/** They run after the saved test, in its process. */
const NEIGHBOURS = {
  py: `import os, sys
from langchain_core.language_models import FakeListChatModel
def test_nothing_is_left():
    assert not {"TOP_K", "FILE_SECRET", "SET_BY_GRAPH"} & {*os.environ}
    assert "keys" not in sys.modules and sys.path.count(os.getcwd()) <= 2
    assert FakeListChatModel(responses=["own"]).invoke("Hi").content == "own"`,
  ts: `import { FakeListChatModel } from "@langchain/core/utils/testing";
    test("nothing is left", async () => {
      for (const name of ["TOP_K", "FILE_SECRET", "SET_BY_GRAPH"]) expect(process.env[name]).toBeUndefined();
      expect((await new FakeListChatModel({ responses: ["own"] }).invoke("Hi")).content).toBe("own");
    });`,
};

// Each test goes on from where the one before it left the thread.
describe.each(LANGUAGES)("$name: credentials", (language) => {
  const cwd = project({
    "package.json": { type: "module" },
    "langgraph.json": { graphs: {}, env: { CONFIG_PASSWORD: "hush-config-hush" } },
    "own.env": [
      "TOP_K=3\nMODEL=openai/gpt-4o-mini\nDATABASE_URL=postgres://mina:hush-url-hush@db/shop",
      'FILE_SECRET=hush"é\\x-hush',
    ].join("\n"),
  });
  const copy = new Copy(language, "keys", cwd);
  let server: ModelServer;
  let client: Client;
  let seen = "";

  async function launch(attributes: object): Promise<void> {
    vi.stubEnv("SHELL_TOKEN", "hush-shell-hush");
    const env = { ...server.env, LAUNCH_API_KEY: "hush-launch-hush" };
    client = await copy.launch("graph", { env, envFile: "own.env", threadId: "t", stopOnEntry: false, ...attributes });
    vi.unstubAllEnvs();
  }

  async function lookAtEverything(): Promise<void> {
    for (const { id: checkpointId } of await client.history()) {
      seen += JSON.stringify([
        await client.state(checkpointId),
        await client.request("langgraph/calls", { checkpointId }),
      ]);
    }
    seen += JSON.stringify(client.events);
  }

  beforeAll(async () => {
    server = await startNumberingServer();
    await launch({ ...SETTINGS, input: { note: "" } });
  });

  test("reach the graph, and are replaced in its error and its output, unlike its plain settings", async () => {
    expect(server.requests[0]!.headers).toMatchObject({ authorization: "Bearer hush-launched-hush" });
    const named = /SHELL_TOKEN.+LAUNCH_API_KEY.+FILE_SECRET.+CONFIG_PASSWORD.+\[hidden\].+openai\/gpt-4o-mini/;
    expect((await client.state()).error!.message).toMatch(named);
    expect(client.output("stdout")).toMatch(named);
    await expect.poll(() => client.output("stderr")).toContain("Halves: [hidden]\n");
  });

  test("a saved test keeps plain settings, and leaves nothing behind", async () => {
    const checkpointId = (await client.history()).find(({ nodes }) => nodes.includes("ask"))!.id;
    const isPython = language === PYTHON;
    const file = isPython ? "test_step_ask.py" : "step_ask.test.ts";
    const { text } = await client.request("langgraph/saveAsTest", { checkpointId, file });
    expect(text).not.toMatch(SECRET);
    // Vitest orders files as it likes, and the tests of one as they are written.
    writeFileSync(join(cwd, file), isPython ? text : text + NEIGHBOURS.ts);
    if (isPython) writeFileSync(join(cwd, "test_step_other.py"), NEIGHBOURS.py);
    const { passed, output } = await runTests(language, cwd);
    expect(passed, output).toEqual(["ask", isPython ? "other" : "ask"]);
  });

  test("that test fails once the prompt has changed, and shows how", async () => {
    copy.replace("2020-01-31", "2020-02-29");
    const { failed, output } = await runTests(language, cwd);
    expect(failed, output).toEqual(["ask"]);
    for (const day of ["2020-01-31", "2020-02-29"]) expect(output).toContain(`Offers end on ${day}`);
  });

  test("those that are given later are hidden too, and only credentials are asked for again", async () => {
    const configurable = { ...SETTINGS.configurable, api_key: "hush-sent-hush" };
    expect(await client.go("langgraph/send", { input: { note: "" }, configurable })).toBe("exception");
    await lookAtEverything();
    await client.close();

    await launch({});
    const names = ["configurable.api_key", "configurable.headers.x-team", "context.store"];
    expect((await client.request("langgraph/status")).missingCredentials).toEqual(names);
    const values = Object.fromEntries(names.map((name, at) => [name, `hush-again-${at}-hush`]));
    await client.rewindTo("ask");
    await client.request("langgraph/credentials", { values });
    expect(await client.go("continue")).toBe("exception");
    expect(server.requests.at(-1)!.headers).toMatchObject({ authorization: "Bearer hush-again-0-hush" });
    await lookAtEverything();
    expect(seen).toContain("I am mina-12345");
    expect(seen.match(/.{0,80}hush.{0,80}/i)).toBeNull();
  });

  test("are neither in the store nor in an export", async () => {
    const folder = join(cwd, ".langgraph-debugger");
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map(({ name }) => readFileSync(join(folder, name), "latin1")).join();
    execFileSync(process.execPath, [CLI, "threads", "export", `keys.${language.extension}:graph`, "t", "t.json"], {
      cwd,
    });
    for (const bytes of [stored, readFileSync(join(cwd, "t.json"), "latin1")]) {
      expect(bytes).toContain("I am mina-12345");
      expect(bytes.match(/.{0,80}hush.{0,80}/i)).toBeNull();
    }
  });
});
