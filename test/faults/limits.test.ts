/** Values and graphs at and past the limits: the graph runs as ever, and the user is told what is left out. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { MAX_VALUE_DEPTH, MAX_VALUE_SIZE } from "../../src/protocol/limits";
import type { Json } from "../../src/protocol/values";
import { CLI, scratchFolder, startDebugger } from "../support/dap";
import { debug, FIXTURES, LANGUAGES } from "../support/languages";

const HEAP_MB = 300;
const REFUSAL_MS = 5000;

const nested = (depth: number): Json => (depth === 0 ? "core" : [nested(depth - 1)]);

test.for(LANGUAGES)("$name: a value of any size reaches the next node, also after an edit", async (language) => {
  const start = () => startDebugger(["env", `NODE_OPTIONS=--max-old-space-size=${HEAP_MB}`]);
  const client = await debug({ ...language, start }, "faults:misbehaves");
  const cases = [
    { does: "text", size: 5_000_000, log: [5_000_000, 0], isKept: true },
    { does: "numbers", size: 60_000, log: [60_000, 1], isKept: true },
    { does: "nest", size: MAX_VALUE_DEPTH - 10, log: [1, MAX_VALUE_DEPTH - 10], isKept: true },
    { does: "text", size: MAX_VALUE_SIZE + 1, log: [MAX_VALUE_SIZE + 1, 0], isKept: false },
    { does: "nest", size: 5000, log: [1, 5000], isKept: false },
    { does: "share", size: 40, log: [2, 40], isKept: false },
  ];
  for (const { does, size, log, isKept } of cases) {
    await client.newThread({ does, size });
    await client.go("next");
    await client.go("langgraph/edit", { values: { size: 0 } });
    expect(await client.go("continue"), `${does} ${size}`).toBe("end");
    expect((await client.request("langgraph/value", { path: ["log"] })).value).toEqual(log);
    const { findings } = await client.request("langgraph/findings");
    expect(findings).toMatchObject(isKept ? [] : [{ kind: "lossy-value", key: "result", node: "act" }]);
    if (!isKept)
      expect(findings[0]!.message).toMatch(
        /^result\S{0,20} (has 65 MB, more than the 64 MB|is nested more than 200|is larger than the 64 MB)/,
      );
    expect(JSON.stringify(await client.request("langgraph/overview")).length).toBeLessThan(10_000);
  }

  // The limits of an answer and of a request are the host's, so one language shows them.
  if (language !== LANGUAGES[0]) return;
  await client.newThread({ does: "texts", size: 60 }, false);
  const asked = performance.now();
  await expect(client.state()).rejects.toThrow(/"result" has 601 MB\. At most 400 MB/);
  expect(performance.now() - asked).toBeLessThan(REFUSAL_MS);

  const history = await client.history();
  const result = nested(MAX_VALUE_DEPTH + 1);
  await expect(client.request("langgraph/send", { input: { result } })).rejects.toThrow(/nested more than 200/);
  await expect(client.request("langgraph/edit", { values: { result } })).rejects.toThrow(/nested more than 200/);
  expect(await client.history()).toEqual(history);
});

test("terminal escapes in names, state, output and errors reach the terminal as text", async () => {
  const run = (...options: string[]) =>
    promisify(execFile)(process.execPath, [CLI, ...options, "escapes.ts"], { cwd: FIXTURES }).catch((error) => error);
  const turn = ["run", "--storage", scratchFolder(), "--input", "{}"];
  const [plain, json, drawn] = await Promise.all([run(...turn), run(...turn, "--json"), run("draw")]);
  for (const { stdout, stderr } of [plain, json, drawn]) expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
  expect(plain.stdout).toContain("name \\u001b[2J");
  expect(plain.stderr).toMatch(/printed \\u001b\[2J.*thrown \\u001b\[2J/s);
  expect(JSON.parse(json.stdout).values.note).toBe("\u001b[2J\u009b0m\u0007\r\u202e");
  expect(drawn.stdout).toContain("flowchart");
});
