/** From an application's record to a test in CI, through the command line. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder, startClient } from "../support/dap";
import { startModelServer } from "../support/model-server";
import { PYTHON_EXECUTABLE, warmPythonIn } from "../support/python";
import { PROGRAMS, startCli } from "./support";

const TOKEN = "shop-token-4711";

describe.each([
  { file: "shop.mjs", runtime: process.execPath },
  { file: "shop.py", runtime: PYTHON_EXECUTABLE },
])("$file", ({ file, runtime }) => {
  test("a recorded thread is kept, and replays in another zone with no key", async () => {
    const server = await startModelServer();
    onTestFinished(() => server.close());
    const [storage, folder] = [scratchFolder(), scratchFolder()];
    const [graph, kept, damaged] = [`${file}:graph`, join(folder, "ada.thread.json"), join(folder, "cut.thread.json")];
    const real = { ...server.env, SHOP_TOKEN: TOKEN };
    const cli = (command: string, args: string[], env = {}) =>
      startCli([...command.split(" "), "--cwd", PROGRAMS, "--storage", storage, ...args], {
        OPENAI_API_KEY: "",
        ...env,
      }).ended;
    const loader = file.endsWith(".py") ? warmPythonIn(folder) : runtime;
    const replay = (args: string[], env = {}) => cli("replay", ["--runtime", loader, graph, ...args], env);

    expect(await cli("record", ["--", runtime, file, "serve"], real)).toMatchObject({ code: 0 });
    await cli("threads keep", [graph, "ada", kept], real);
    const text = readFileSync(kept, "utf8");
    for (const secret of [TOKEN, "sk-", PROGRAMS, server.origin]) expect(text).not.toContain(secret);
    writeFileSync(kept, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    writeFileSync(damaged, text.slice(0, text.length / 2));

    const junit = join(folder, "reports/junit.xml");
    const { code, stdout, stderr } = await replay([damaged, "ada", kept, "--json", "--junit", junit], {
      TZ: "Pacific/Kiritimati",
    });
    expect(JSON.parse(stdout).threads).toMatchObject([
      { outcome: "different", problem: expect.stringContaining("cut.thread.json is damaged") },
      { id: "ada", outcome: "same" },
      { id: "ada", outcome: "same", file: kept },
    ]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("[3/3]")]);
    expect(readFileSync(junit, "utf8")).toMatch(/<testsuite [^>]*tests="3" failures="0" errors="1"/);
    expect(server.requests).toHaveLength(2);
    if (file.endsWith(".py")) return;

    const changed = { TONE: "Be brief" };
    const client = startClient();
    await client.launch({ graph, cwd: PROGRAMS, storage, replay: kept, env: changed });
    expect(await client.state()).toMatchObject({ next: ["reply"], values: { messages: [{}, { content: "One" }] } });
    expect(client.output()).toMatch(/Turn 1, step \d: reply asks m something else: .*"Be brief/);

    const credentials = ["--configurable", '{"api_key":"sk-of-the-request-123456"}'];
    expect(await replay([kept, "--accept", ...credentials], { ...real, ...changed })).toMatchObject({ code: 0 });
    expect(server.requests).toHaveLength(4);
    expect(readFileSync(kept, "utf8")).toContain("Be brief");
  });
});
