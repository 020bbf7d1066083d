import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/dap";
import { startModelServer } from "../support/model-server";
import { clientOf, PROGRAMS, SERVICES, startCli } from "./support";

const record = (storage: string, command: string[], env?: NodeJS.ProcessEnv) =>
  startCli(["record", "--cwd", PROGRAMS, "--storage", storage, "--", ...command], env);

async function shown(storage: string, thread: string) {
  return JSON.parse((await startCli(["show", thread, "--cwd", PROGRAMS, "--storage", storage, "--json"]).ended).stdout);
}

test("a Node agent's caller and its provider see what they see in a plain run", async () => {
  const server = await startModelServer(({ messages }) =>
    messages.at(-1)!.role === "tool"
      ? "It is sunny."
      : { toolCalls: [{ name: "look_up", args: { city: "Oslo" }, id: "c" }] },
  );
  onTestFinished(() => server.close());
  const storage = scratchFolder();
  const child = spawn(process.execPath, ["streams.mjs"], { cwd: PROGRAMS, env: { ...process.env, ...server.env } });
  const [plain] = await Promise.all([text(child.stdout), once(child, "close")]);
  const plainRequests = server.requests.splice(0).map(({ body }) => body);
  const recorded = await record(storage, [process.execPath, "streams.mjs"], server.env).ended;

  expect(plain).toContain("on_tool_end");
  expect(recorded.stdout.split("\n")).toEqual(plain.split("\n"));
  expect(server.requests.map(({ body }) => body)).toEqual(plainRequests);
  expect(recorded.code).toBe(5);
  expect(recorded.stderr.split("\n").slice(0, 4)).toEqual([
    "done",
    "langgraph-debugger: Recorded 6 graph calls.",
    "  streams.mjs:agent: 4 calls in 4 threads, 2 failed",
    "  streams.mjs:careful: 2 calls in 1 thread, 1 stopped at an interrupt",
  ]);
  const asked = await shown(storage, "asked");
  expect(asked.status).toBe("end");
  expect(asked.values.messages.at(-1).content).toBe("It is sunny.");
});

test.for(SERVICES)(
  "a $language service outlives the debugger, and its credentials reach no store",
  async ({ command }) => {
    const storage = scratchFolder();
    const [token, key] = ["tok-7f3a9c1e5b2d", "env-4e8b1d6a0c97"];
    const { child, seen } = record(storage, command(), { MAIL_API_KEY: key });
    const post = await clientOf(() => seen.stdout);
    const { error } = await post("invoke", { thread: "b", text: "leak" });
    await post("invoke", { thread: "a", text: "Ann", token });
    await expect.poll(async () => (await shown(storage, "a").catch(() => ({}))).status).toBe("end");
    const files = readdirSync(storage).filter((name) => name.startsWith("store"));
    const stored = files.map((name) => readFileSync(join(storage, name), "latin1")).join("");
    const texts = ["Dear Ann", token, key, ...error.split(" ")];
    expect(texts).toHaveLength(7);
    expect(texts.filter((each) => stored.includes(each))).toEqual(["Dear Ann", "Refused"]);

    child.kill("SIGSTOP");
    expect((await post("invoke", { thread: "a", text: "Bob" })).text).toBe("Dear Bob.");
    child.kill("SIGKILL");
    expect((await post("invoke", { thread: "a", text: "Cy" })).log).toHaveLength(6);
  },
);

test("a store that cannot be written fails no request, and a signal ends the command as it would anyway", async () => {
  const storage = join(scratchFolder(), "a file");
  writeFileSync(storage, "");
  const { child, seen, ended } = record(storage, SERVICES[0]!.command());
  const post = await clientOf(() => seen.stdout);
  expect((await post("invoke", { thread: "a", text: "Ann" })).text).toBe("Dear Ann.");
  child.kill("SIGTERM");
  expect(await ended).toMatchObject({
    signal: "SIGTERM",
    stderr: expect.stringMatching(/No call of a graph was recorded.\n.*--storage/),
  });
});

test("the command has the standard input, and gets each signal once", async () => {
  const program = `let count = 0;
    process.on("SIGINT", () => console.log(++count));
    process.stdin.on("end", () => console.log("in all", count)).pipe(process.stdout, { end: false });`;
  const { child, seen, ended } = record(scratchFolder(), [process.execPath, "-e", program]);
  child.stdin.write("typed\n");
  await expect.poll(() => seen.stdout).toContain("typed");
  process.kill(-child.pid!, "SIGINT");
  await expect.poll(() => seen.stdout).toContain("1");
  await new Promise((done) => setTimeout(done, 500));
  child.kill("SIGINT");
  await expect.poll(() => seen.stdout).toContain("2");
  await new Promise((done) => setTimeout(done, 300));
  child.stdin.end();
  const { stdout, stderr, code } = await ended;
  expect([stdout, code]).toEqual(["typed\n1\n2\nin all 2\n", 0]);
  expect(stderr).toContain("The command called no graph.\nNo process that it started imported LangGraph.");
});

test("a command that cannot start says why", async () => {
  const { code, stderr } = await record(scratchFolder(), ["no-such-program"]).ended;
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining("Cannot start no-such-program: there is no such program"),
  ]);
});
