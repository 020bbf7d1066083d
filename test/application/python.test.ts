/** What only a Python application has: its start-up, threads, forks and event loops, and debugpy. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withStore } from "../../src/cli/stores";
import { outlineOf } from "../../src/session/digest/outline";
import { STORE_FILE } from "../../src/protocol/names";
import { Thread } from "../../src/store/thread";
import { scratchFolder, startDebugger } from "../support/dap";
import { attachDebugpy } from "../support/debugpy";
import { startModelServer, type Responder } from "../support/model-server";
import { PYTHON_EXECUTABLE } from "../support/python";
import { clientOf, PROGRAMS, startCli } from "./support";

const cwd = join(PROGRAMS, "python");
const KEY = "sk-of-one-request-only";

const forecast: Responder = ({ messages }) =>
  messages.length === 1 ? { toolCalls: [{ name: "weather", args: { city: "Oslo" }, id: "call" }] } : "It will rain.";

function folderWith(files: Record<string, string>): string {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const record = (storage: string, args: string[], env: NodeJS.ProcessEnv) =>
  startCli(["record", "--cwd", cwd, "--storage", storage, "--", PYTHON_EXECUTABLE, ...args], env).ended;

test("a Python script that calls graphs in every way cannot tell that it is recorded", async () => {
  const [plainModel, model] = [await startModelServer(forecast), await startModelServer(forecast)];
  onTestFinished(async () => void (await Promise.all([plainModel.close(), model.close()])));
  const PYTHONPATH = folderWith({ "sitecustomize.py": "import sys\nsys.has_own_site = True\n" });
  const [storage, args] = [scratchFolder(), ["every_way.py", [...KEY].reverse().join("")]];
  const env = { ...process.env, ...plainModel.env, PYTHONPATH };
  const [plain, recorded] = await Promise.all([
    promisify(execFile)(PYTHON_EXECUTABLE, args, { cwd, env }).catch((failure) => failure),
    record(storage, args, { ...model.env, PYTHONPATH }),
  ]);

  expect(plain.stderr).toContain("ValueError: No paper");
  expect(recorded).toMatchObject({ stdout: plain.stdout, code: plain.code });
  const withoutTaskId = (text: string) => text.replace(/ and id '.*'/, "");
  expect(withoutTaskId(recorded.stderr)).toContain(withoutTaskId(plain.stderr));
  expect(recorded.stderr).toContain("not recorded to its end: the debugger failed with OSError: Not now");
  expect(model.requests.map(({ body }) => body)).toEqual(plainModel.requests.map(({ body }) => body));
  expect(readFileSync(join(storage, STORE_FILE)).includes(KEY)).toBe(false);

  await withStore({ cwd, storage }, (store) => {
    const threads = new Map(store.threads().map(({ graph, id }) => [id, new Thread(store, graph, id)]));
    const endings = [...threads].map(([id, thread]) => [id, `${thread.graph} ${outlineOf(thread).status}`]);
    expect(Object.fromEntries(endings)).toEqual({
      asked: "graphs.py:asking end",
      "batch 1": "graphs.py:simple end",
      "batch 2": "graphs.py:simple end",
      flow: "graphs.py:flow end",
      left: "graphs.py:asking paused",
      client: "every_way.py:<module> end",
      fault: "graphs.py:simple end",
      agent: "every_way.py:awaited#1 end",
      tokens: "every_way.py:awaited#1 end",
      events: "every_way.py:awaited#1 end",
      cancelled: "every_way.py:awaited error",
      child: "graphs.py:simple end",
      first: "graphs.py:two_graphs#1 end",
      failed: "graphs.py:two_graphs error",
    });
    expect(outlineOf(threads.get("asked")!).values).toEqual({ log: ["note", "note", "Because", "note"] });
    for (const id of ["agent", "tokens", "events"]) {
      const calls = ["1", "2", "3"].flatMap((step) => outlineOf(threads.get(id)!, step).calls!);
      expect(calls.map(({ name }) => name)).toEqual(["loopback-model", "weather", "loopback-model"]);
    }
  });
});

test("a Python LangGraph that is too old is left alone, and the summary says so", async () => {
  const PYTHONPATH = folderWith({
    "langgraph/__init__.py": "",
    "langgraph/pregel.py": "",
    "langgraph-0.2.0.dist-info/METADATA": "Name: langgraph\nVersion: 0.2.0\n",
  });
  const recorded = await record(scratchFolder(), ["-c", "import langgraph.pregel; print('ran')"], { PYTHONPATH });
  expect(recorded).toMatchObject({ stdout: "ran\n", code: 0, stderr: expect.stringMatching(/0\.2\.0 .* is too old/) });
  expect(recorded.stderr).not.toContain("runtimeExecutable");
});

test("a Python thread's call is held, asked about, changed and stepped by line", async () => {
  const client = startDebugger();
  const resume = () => client.request("continue", { threadId: 1 });
  await client.request("initialize", { adapterID: "langgraph" });
  await client.request("launch", { command: [PYTHON_EXECUTABLE, "worker.py"], cwd, storage: scratchFolder() });
  await client.breakAt("greet");
  await client.request("configurationDone");
  const post = await clientOf(() => client.output("stdout"));

  const changed = post("", { name: "Ann" });
  await client.stopped();
  const expression = "(GREETING, len(context.outbox), store.get(('names',), 'Ann').value['seen'])";
  expect((await client.request("evaluate", { expression })).result).toMatch(/Hello.*1.*true/i);
  await client.go("langgraph/configure", { context: { tone: "?" } });
  await client.rewindTo("greet");
  await client.go("langgraph/edit", { values: { name: "Anna" } });
  await client.breakAt();
  await resume();
  const log = ["look", "Hello Anna!"];
  expect(await changed).toEqual({ log, saved: log, sent: ["Hello Anna!"], runs: ["start", "end"] });

  const file = join(cwd, "worker.py");
  const line = readFileSync(file, "utf8").split("runtime.context.outbox.append")[0]!.split("\n").length;
  const { debugpy } = await attachDebugpy(client, ({ request }) =>
    request("setBreakpoints", { source: { path: file }, breakpoints: [{ line }] }),
  );
  const stepped = post("", { name: "Bob" });
  const { threadId, frames } = await debugpy.stop();
  expect(frames[0]).toMatchObject({ name: "greet", line });
  await debugpy.request("continue", { threadId });
  expect((await stepped).sent).toEqual(["Hello Bob!"]);
});
