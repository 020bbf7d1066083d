/** The host's part in loading notebooks and scripts. Its runner only answers `load`, with what each test gives it. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { createMessageConnection, ResponseError } from "vscode-jsonrpc/node";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { UserError } from "../../src/protocol/errors";
import type { GraphDescription, LeftOut } from "../../src/protocol/graph";
import { NEEDS_CALL_CODE } from "../../src/protocol/limits";
import type { RunnerParams } from "../../src/protocol/runner/methods";
import type { Link } from "../../src/session/targets/link";
import { scratchFolder, LinkedClient } from "../support/dap";
import { MARKDOWN, notebookOf } from "../support/notebook";

type Load = RunnerParams<"load">;

const IMPORT = "from langgraph.graph import StateGraph";
const COMPILE = "graph = builder.compile()";
const KEY = "k3y0f7heT3stOnly99";

function started(cells: string[], describe: (load: Load) => Partial<GraphDescription> = () => ({})) {
  const cwd = scratchFolder();
  const path = join(cwd, "tutorial.ipynb");
  const loads: Load[] = [];
  let crash!: () => void;
  const link: Link = () => {
    const [toRunner, fromRunner] = [new PassThrough(), new PassThrough()];
    const connection = createMessageConnection(toRunner, fromRunner);
    connection.onRequest("load", (load: Load): GraphDescription => {
      loads.push(load);
      const shape = { nodes: [], edges: [], stateKeys: ["to"] } as unknown as GraphDescription["shape"];
      return { exportName: "graph", shape, hasCheckpointer: false, hasStore: false, warnings: [], ...describe(load) };
    });
    connection.onRequest("listenForDebugger", () => new ResponseError(1, "It has no debugpy."));
    connection.listen();
    let kill!: () => void;
    const ended = new Promise<UserError>((end) => (crash = kill = () => end(new UserError("runner-ended", "Ended."))));
    return { pipes: Promise.resolve({ toRunner, fromRunner }), ended, kill, stop: async () => kill() };
  };
  const client = new LinkedClient(link);
  onTestFinished(() => client.close());
  writeFileSync(path, notebookOf(cells));
  const reload = async () => (await client.request("langgraph/reload", { ifChanged: true })).reloaded;
  return {
    client,
    path,
    loads,
    reload,
    crash: () => crash(),
    status: () => client.request("langgraph/status"),
    launch: (name = "graph", rest: Partial<LaunchAttributes> = {}) =>
      client.launch({ graph: `tutorial.ipynb:${name}`, cwd, runtimeExecutable: process.execPath, ...rest }),
    edit: async (...edited: string[]) => (
      await client.request("langgraph/notebookCells", { path, cells: edited }),
      reload()
    ),
  };
}

test("only a change of a code cell reloads a notebook, and unsaved cells stand in for its file", async () => {
  const { client, path, loads, launch, reload, edit, status } = started([IMPORT, COMPILE]);
  await client.request("langgraph/notebookCells", { path, cells: ["a = 1\r\nb = 2", COMPILE] });
  await launch();
  const { threadId } = await status();
  const ran = { cell_type: "code", execution_count: 7, outputs: [{ text: "hi" }], source: "a = 1\nb = 2" };
  writeFileSync(path, notebookOf([MARKDOWN, ran, COMPILE], { kernelspec: { name: "python3" } }));
  await client.request("langgraph/notebookCells", { path });
  expect([await reload(), await edit("a = 3", COMPILE)]).toEqual([false, true]);
  writeFileSync(path, "{");
  expect(await reload()).toBe(false);
  await client.request("langgraph/notebookCells", { path });
  expect((await status()).code).toBe("stale");
  await expect(reload()).rejects.toThrow("tutorial.ipynb:1: this is not valid JSON");
  expect(loads.map(({ notebook }) => notebook?.cells[0])).toEqual(["a = 1\nb = 2", "a = 3"]);
  expect(await status()).toMatchObject({ threadId, graph: { key: "tutorial.ipynb:graph", name: "tutorial" } });
  expect(await client.request("langgraph/files")).toEqual({ files: [path] });
});

test("name@N follows its cell under one key, and says when that is gone", async () => {
  const { loads, launch, edit, status } = started([IMPORT, "a = 1", COMPILE, "b = 1", COMPILE]);
  await launch("graph@3");
  await edit(IMPORT, "", "a = 1", COMPILE, "b = 1", COMPILE);
  expect((await status()).graph).toMatchObject({ key: "tutorial.ipynb:graph@3", name: "tutorial, cell 4" });
  await expect(edit(IMPORT, "", "a = 1", "b = 1", COMPILE)).rejects.toThrow(/cell 4 .* is gone.*are: graph\./);
  await edit("a = 1", COMPILE, "b = 1", COMPILE);
  expect(loads.map(({ exportName, notebook }) => `${exportName} ${notebook?.cell}`)).toEqual([
    "graph 3",
    "graph 4",
    "graph 2",
  ]);
});

test("a launch that says where name@N has moved to keeps its key", async () => {
  const { loads, launch, status } = started([IMPORT, COMPILE, COMPILE, COMPILE]);
  await launch("graph@2", { __cell: 3 });
  expect(loads.map(({ notebook }) => notebook?.cell)).toEqual([3]);
  expect((await status()).graph).toMatchObject({ key: "tutorial.ipynb:graph@2", name: "tutorial, cell 3" });
});

test.each([
  ["graph@1", /Cell 1 of .* does not bind "graph".*are: graph@2, graph\./],
  ["graph@0", /has no cell 0/],
  ["graph@9", /has no cell 9 .* it has 3/],
])("%s starts no runner", async (name, message) => {
  const { loads, launch } = started([IMPORT, COMPILE, COMPILE]);
  await expect(launch(name)).rejects.toThrow(message);
  expect(loads).toEqual([]);
});

test("a line debugger that cannot start is important news once, and not at each reload", async () => {
  const { client, launch, edit } = started([COMPILE]);
  const debuggers = [{ fileEndings: [".ipynb"], installed: true, hasBreakpoints: true }];
  await launch();
  await client.request("langgraph/lineDebuggers", { debuggers });
  await expect.poll(() => client.output("important")).toContain("Line breakpoints are off");
  await edit("a = 1", COMPILE);
  await client.request("langgraph/lineDebuggers", { debuggers });
  await expect.poll(() => client.output("console")).toContain("Line breakpoints are off");
  expect(client.output("important").match(/are off/g)).toHaveLength(1);
});

test("the console says once what was left out, with no credential", async () => {
  const { client, launch, edit } = started([COMPILE], ({ file, notebook }) => {
    const at = (line: number, reason: LeftOut["reason"], code: string, error?: string): LeftOut => {
      return { source: { path: file, cell: notebook!.cells.length, line }, reason, code, error };
    };
    const many = notebook!.cells.includes("many")
      ? Array.from({ length: 99 }, () => at(1, "look", "x".repeat(999)))
      : [];
    return {
      leftOut: [
        ...many,
        at(1, "magic", "%env SEARCH_TOKEN=abc123def"),
        at(2, "call", 'Chat(api_key="abc123def", model="small").invoke("hi")'),
        at(3, "failed", "connect()", `ValueError: refused\n${KEY}`),
        at(4, "dependent", "print(reply)"),
        at(9, "unneeded", "done = True"),
      ],
    };
  });
  await launch("graph", { env: { MAIL_API_KEY: KEY } });
  await edit("", COMPILE);
  expect(client.output("console").split("\n")).toEqual([
    "Loading tutorial.ipynb left out:",
    "  cell 1, line 1: %env SEARCH_TOKEN=[hidden]  (a magic command)",
    '  cell 1, line 2: Chat(api_key="[hidden]", model="small").invoke("hi")  (calls a graph, a model or a tool)',
    "  cell 1, line 3: connect()  (failed: ValueError: refused ${MAIL_API_KEY})",
    "  cell 1, line 4 to 9: 2 statements  (depends on what was left out, or not needed)",
    "",
  ]);
  await edit("many", COMPILE);
  expect(client.output("console")).toMatch(/left out:\n(?:.{90,120}\n){19}.*connect.*\n {2}and 84 more\n$/);
});

/** A cell that says `ask` has a call that the graph needs. */
function asking({ file, notebook, allowCalls }: Load): Partial<GraphDescription> {
  const source = { path: file, cell: 1, line: 1 };
  if (!notebook!.cells[0]!.startsWith("ask")) return {};
  if (!allowCalls) throw new ResponseError(NEEDS_CALL_CODE, "The graph needs a call.", source);
  return { madeCalls: [source] };
}

test("a load that needs a call says how to allow it, and then no edit or look pays for another", async () => {
  const { client, path, loads, launch, edit, status, crash } = started(["", COMPILE], asking);
  await launch();
  const failure = { code: "needs-call", source: { path, cell: 1, line: 1 } };
  await expect(edit("ask", COMPILE)).rejects.toMatchObject(failure);
  expect((await status()).reloadError).toEqual({
    ...failure,
    message: expect.stringContaining('"allowCallsAtLoad": true'),
  });
  await client.request("langgraph/reload", { allowCalls: true });
  expect(client.output("console")).toContain("made the calls that the graph needs: cell 1, line 1.");
  expect([await edit("ask again", COMPILE), (await status()).code]).toEqual([false, "stale"]);
  await client.request("langgraph/reload", {});
  crash();
  await expect.poll(async () => (await status()).code).toBe("exited");
  await expect(client.request("langgraph/saveAsTest", {})).rejects.toThrow("loading the graph again makes calls");
  expect(loads.map(({ allowCalls }) => allowCalls)).toEqual([false, false, true, true]);
});

test("with calls allowed, an edit reloads until the graph comes to need one", async () => {
  const { loads, launch, edit, status } = started(["", COMPILE], asking);
  await launch("graph", { allowCallsAtLoad: true });
  expect([await edit("a = 1", COMPILE), await edit("ask", COMPILE), await edit("ask 2", COMPILE)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(await status()).toMatchObject({ code: "stale" });
  expect(loads.map(({ allowCalls }) => allowCalls)).toEqual([true, false, false]);
});

test("the call that was left out is offered without its credentials, after the launch's settings and an input file", async () => {
  const sample = {
    input: { to: `use ${KEY}`, password: "hunter2", note: "t0kenOfTheContext" },
    configurable: { user: "Mina" },
    context: { plan: "pro", api_key: "t0kenOfTheContext" },
  };
  const { client, path, launch } = started([COMPILE], () => ({ sample }));
  await launch("graph", { env: { MAIL_API_KEY: KEY }, configurable: { user: "Jo" } });
  expect(await client.request("langgraph/inputForm")).toMatchObject({
    sampleInput: { to: "use ${MAIL_API_KEY}", password: "[hidden]", note: "[hidden]" },
    configurable: { user: "Jo" },
    context: { plan: "pro", api_key: "[hidden]" },
  });
  writeFileSync(path.replace(".ipynb", ".input.json"), '{ "to": "file" }');
  expect((await client.request("langgraph/inputForm")).sampleInput).toEqual({ to: "file" });
});
