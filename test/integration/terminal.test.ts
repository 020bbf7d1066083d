/** Real runners whose code reads the terminal. The host's own rules are in test/session/prompts.test.ts. */
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, scratchFolder } from "../support/dap";
import { PYTHON_EXECUTABLE } from "../support/python";
import { attributesFor, FIXTURES, LANGUAGES } from "../support/languages";
import { Asked, everythingKept } from "../support/prompts";

const WAYS: Record<string, string[]> = {
  TypeScript: ["question", "callback", "promisified", "line", "iterate", "keys", "data", "end", "end"],
  Python: ["question", "line", "end", "iterate", "tool", "thread", "async"],
};

test.each(LANGUAGES)(
  "$name: every way to read gets one question, and fails its node if that is cancelled",
  async (language) => {
    const client = language.start();
    const asked = new Asked(client);
    const attributes = attributesFor(language, "terminal:graph");
    const send = (how: string, ...answers: (string | null)[]) =>
      asked.answering(client.go("langgraph/send", { input: { how } }), ...answers);
    const got = async () => (await client.values()).got;
    const error = async () => (await client.state()).error;
    expect(await asked.answering(asked.launch(attributes), "sk-typed-4711")).toMatchObject([
      { text: "TERMINAL_KEY: ", secret: true },
    ]);

    for (const how of [...WAYS[language.name]!, "router"]) {
      const before = asked.count;
      await send(how, null);
      expect(await client.state(), how).toMatchObject({
        tasks: [{ name: "ask", status: "failed" }],
        error: { message: expect.stringMatching(/"Name\?".*cancelled.*interrupt\(\)/) },
      });
      const prompts = await asked.answering(client.go("continue"), `Zoë ${how}`);
      expect([prompts, await got(), asked.count], how).toMatchObject([
        [{ text: "Name?", secret: false }],
        how === "router" ? null : `Zoë ${how}`,
        before + 2,
      ]);
    }

    await send("secret", "swordfish");
    const { text } = await client.request("langgraph/saveAsTest", {});
    expect(text).toMatch(/TERMINAL_KEY.*placeholder/);
    const expression = 'state.got == "sk-typed-4711 swordfish"';
    expect(await client.request("evaluate", { expression })).toMatchObject({ result: "true" });
    const alone = await client.request("langgraph/runNode", { node: "ask" });
    expect([alone.update, await got()]).toEqual([
      { got: await got() },
      expect.stringMatching(/^\[hidden:\w+\] \[hidden:/),
    ]);
    await client.request("langgraph/send", { input: { how: "question" } });
    await asked.answering(client.stopped(), "Ann");
    const lone = client.request("langgraph/runNode", { node: "ask" });
    await asked.answering(lone, "Bea");
    expect(await lone).toEqual({ update: { got: "Bea" } });
    expect(everythingKept(client, attributes.storage!) + text).not.toMatch(/sk-typed|swordfish/);

    if (language.name === "Python") {
      await send("default", null);
      expect(await got()).toBe("nobody");
    } else {
      await send("sync");
      expect((await error())?.message).toMatch(/synchronously.*readline\/promises/);
      await send("timeout");
      expect([await got(), asked.withdrawn]).toEqual(["AbortError", [(await asked.next()).id]]);
    }
    await send("stubborn", null);
    expect((await error())?.message).toMatch(/kept asking/);
  },
);

function cli(input: string, ...args: string[]) {
  return spawnSync(process.execPath, [CLI, ...args], { cwd: FIXTURES, encoding: "utf8", input });
}

test("run reads a line of its standard input for each question, and says when that has ended", () => {
  const run = (input: string) =>
    cli(input, "run", "terminal.ts:graph", "--input", '{"how":"three"}', "--json", "--storage", scratchFolder());
  const { stdout, stderr, status } = run("sk-typed-4711\r\none\r\n\nthree");
  expect([status, JSON.parse(stdout).values.got]).toEqual([0, ["one", "", "three"]]);
  expect(stderr).toBe("TERMINAL_KEY: \nOne: \nTwo: \nThree: \n");
  expect(run("")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/"TERMINAL_KEY:".*standard input has ended.*env file/),
  });
});

/** Python has the pseudo-terminal that Node lacks. It types each line once its prompt is there. */
const TYPIST = `
import os, pty, sys
pid, terminal = pty.fork()
if not pid:
    os.execv(sys.argv[1], sys.argv[1:])
seen = b""
for awaited, line in [(b"KEY: ", b"sk-typed\\r"), (b"One: ", b"a\\r"), (b"Two: ", b"b\\r"), (b"Three: ", b"\\4"), (b"ended", b"")]:
    while awaited not in seen:
        seen += os.read(terminal, 4096)
    os.write(terminal, line)
print(seen.decode())
`;

test.runIf(process.platform !== "win32")(
  "on a terminal, run echoes all but a secret, and Ctrl+D ends the input",
  () => {
    const run = ["run", "terminal.ts:graph", "--input", '{"how":"three"}', "--json", "--storage", scratchFolder()];
    const options = { cwd: FIXTURES, encoding: "utf8", timeout: 60_000 } as const;
    const { stdout } = spawnSync(PYTHON_EXECUTABLE, ["-c", TYPIST, process.execPath, CLI, ...run], options);
    expect(stdout).toMatch(/^TERMINAL_KEY: \s+One: a\s+Two: b\s+Three: [^]*standard input has ended/);
  },
);

test("draw asks nothing", () => {
  expect(cli("sk-typed-4711\n", "draw", "terminal.ts:graph")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/"TERMINAL_KEY:".*env file .*\.env/),
  });
});
