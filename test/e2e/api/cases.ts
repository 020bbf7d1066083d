/** What the extension does, seen through VS Code's API. The cases run in order, in a workspace that starts empty. */
import assert from "node:assert/strict";
import * as vscode from "vscode";
import {
  ask,
  diagramIsVisible,
  eventually,
  executeCommand,
  extension,
  launch,
  problemsIn,
  replace,
  selectedFrame,
  sessions,
  stopped,
  writeFile,
} from "./helpers";
import { isRunning } from "../../support/is-running";

const COUNTER = `import { Annotation, StateGraph } from "@langchain/langgraph";
const State = Annotation.Root({ n: Annotation<number>, seen: Annotation<number[]>, pid: Annotation<number> });
function add(state: typeof State.State) {
  const n: number = state.n + 1;
  state.seen?.push(n);
  return { n, pid: process.pid };
}
export const graph = new StateGraph(State)
  .addNode("add", add, { timeout: 1000 })
  .addEdge("__start__", "add")
  .addConditionalEdges("add", ({ n }) => (n < 3 ? "add" : "__end__"), ["add", "__end__"])
  .compile();
`;

async function codeLensLines(name: string, text: string) {
  const uri = await writeFile(name, text);
  await vscode.workspace.openTextDocument(uri);
  const lenses = await executeCommand<vscode.CodeLens[]>("vscode.executeCodeLensProvider", uri);
  await vscode.workspace.fs.delete(uri);
  return lenses.filter(({ command }) => command?.command === "langgraph.runGraph").map(({ range }) => range.start.line);
}

function breakOnLine(uri: vscode.Uri, line: number) {
  const location = new vscode.Location(uri, new vscode.Position(line - 1, 0));
  vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(location)]);
}

async function valueInFrame(expression: string) {
  const { id, item } = await selectedFrame(/add/);
  return (await item.session.customRequest("evaluate", { expression, frameId: id, context: "watch" })).result;
}

export const cases: Record<string, () => Promise<void>> = {
  async "the extension stays inactive at start-up in a workspace with no graph"() {
    assert.equal(extension.isActive, false);
  },

  async "the manifest's commands are the registered ones"() {
    await extension.activate();
    const registered = (await vscode.commands.getCommands()).filter((id) => /^langgraph\.\w+$/.test(id));
    const declared = extension.packageJSON.contributes.commands.map(({ command }: vscode.Command) => command);
    assert.deepEqual(registered.sort(), declared.sort());
  },

  async "Run Graph stands above each graph, in sources and in langgraph.json"() {
    const python = "from langgraph.graph import StateGraph\r\n\r\ngraph = StateGraph(dict).compile()\r\n";
    const config = '\uFEFF{\r\n"graphs": {\r\n"a": "./a.js:a",\r\n"b": "./b.py:b"\r\n}\r\n}';
    assert.deepEqual(await codeLensLines("lens.py", python), [2]);
    assert.deepEqual(await codeLensLines("langgraph.json", config), [2, 3]);
    assert.deepEqual(await codeLensLines("plain.py", "graph = re.compile('x')\n"), []);
  },

  async "Run Graph takes the workspace's only graph and runs nothing, and JSON tabs edit its state"() {
    await writeFile("counter.ts", COUNTER);
    await executeCommand("langgraph.runGraph");
    await eventually(async () => assert.equal((await ask("status")).phase, "empty"));
    await ask("send", { input: { n: 0 }, stopOnEntry: true });
    const { checkpointId } = await stopped("entry");

    await executeCommand("langgraph.editState");
    const { document } = vscode.window.activeTextEditor!;
    assert.ok(diagramIsVisible());
    for (const refused of ['"n": oops', '"n": 0, "typo": 1']) {
      await replace(document, '"n": 0', refused);
      assert.equal(await document.save(), false);
      assert.ok(document.isDirty && document.getText().includes(refused));
      assert.equal((await ask("state")).checkpointId, checkpointId);
      await replace(document, refused, '"n": 0');
    }
    for (const n of [1, 2]) {
      await replace(document, `"n": ${n - 1}`, `"n": ${n}`);
      assert.equal(await document.save(), true);
      const { values, next } = await stopped("goto");
      assert.deepEqual([values.n, next], [n, ["add"]]);
    }
  },

  async "a stop selects its frame without covering the diagram, and a finding is a problem at its node"() {
    const uri = await writeFile("counter.ts", COUNTER);
    vscode.debug.addBreakpoints([new vscode.FunctionBreakpoint("add", true, "state.n === 2")]);
    await launch("counter.ts", { input: { n: 0, seen: [] }, stopOnEntry: false });
    await stopped("function breakpoint");
    assert.equal(await valueInFrame("state.n"), "2");
    assert.deepEqual([diagramIsVisible(), vscode.window.visibleTextEditors.length], [true, 0]);
    assert.equal(sessions.size, 1, "a line debugger attached without line breakpoints");
    await eventually(() =>
      assert.deepEqual(
        problemsIn(uri).map(({ range, code }) => [range.start.line, code]),
        [[2, "mutation"]],
      ),
    );
    await executeCommand("workbench.action.debug.continue");
    await selectedFrame(/__end__/);
  },

  async "the example runs on the editor's own Node"() {
    await executeCommand("langgraph.runExample");
    await stopped("entry");
    assert.equal([...sessions][0].configuration.runtimeExecutable, process.execPath);
  },

  async "a file that does not load is a problem at its line"() {
    const uri = await writeFile("broken.ts", `${COUNTER}throw new Error("no luck");\n`);
    assert.equal(await launch("broken.ts"), false);
    await eventually(() =>
      assert.deepEqual(
        problemsIn(uri).map(({ range }) => range.start.line),
        [12],
      ),
    );
    assert.match(problemsIn(uri)[0].message, /no luck/);
  },

  async "Step Into, Continue, Restart and Stop work from the line debugger and leave no process"() {
    const uri = await writeFile("counter.ts", COUNTER);
    await launch("counter.ts", { input: { n: 0 } });
    await selectedFrame(/add/);
    await executeCommand("workbench.action.debug.stepInto");
    const isInCode = () => eventually(() => assert.match(vscode.debug.activeStackItem!.session.type, /node/));
    await isInCode();
    assert.equal((await selectedFrame(/add/)).line, 4);
    const lineSession = vscode.debug.activeStackItem!.session;
    const first = Number(await valueInFrame("process.pid"));
    // Longer than the node's timeout.
    await new Promise((resolve) => setTimeout(resolve, 1100));
    await executeCommand("workbench.action.debug.continue");
    assert.equal((await stopped("end")).values.n, 3);

    await selectedFrame(/__end__/);
    breakOnLine(uri, 6);
    await eventually(async () => {
      const bound = await lineSession.getDebugProtocolBreakpoint(vscode.debug.breakpoints[0]);
      assert.ok(bound && "verified" in bound && bound.verified);
    });
    await ask("send", { input: { n: 1 } });
    await isInCode();
    await executeCommand("workbench.action.debug.restart");
    await stopped("entry");
    await eventually(() => assert.equal(isRunning(first), false));

    await eventually(() => assert.ok(!sessions.has(lineSession) && sessions.size > 2));
    await eventually(() => assert.equal(vscode.debug.activeStackItem?.session.type, "langgraph"));
    await executeCommand("workbench.action.debug.continue");
    await isInCode();
    assert.equal(await valueInFrame("n"), "1");
    const second = Number(await valueInFrame("process.pid"));
    await executeCommand("workbench.action.debug.stop");
    await eventually(() => assert.deepEqual([sessions.size, isRunning(second)], [0, false]));
  },

  async "VS Code starts the coding agents' server, and has its tools"() {
    await executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true });
    await eventually(() => assert.match(vscode.lm.tools.map(({ name }) => name).join(), /_continue_thread/));
  },
};
