/** Starting, breakpoints, reloading and the threads view, clicked through in the real VS Code. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, inject, test } from "vitest";
import { isRunning } from "../support/is-running";
import { startProxy } from "../support/proxy";
import { appears, disappears, hasCount, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

const graphWith = (body: string) => `import { StateGraph } from "@langchain/langgraph"; import { z } from "zod";
const State = z.object({ n: z.number() });
export const graph = new StateGraph(State)
  .addNode("first", ({ n }) => ({ n: n + 1 }))
  .addNode("second", async (state) => {
    const { n } = state;
    ${body}
  })
  .addEdge("__start__", "first")
  .addEdge("first", "second")
  .compile();
`;

const inWorkspace = (file: string) => path.join(editor.workspace, file);
const sideBar = () => editor.page.locator(".part.sidebar");

/** The configuration's name is the file's, and shows once VS Code has read launch.json. */
async function launchWithF5(file: string, attributes: object) {
  const configurations = [{ type: "langgraph", request: "launch", name: file, ...attributes }];
  editor.writeFile(".vscode/launch.json", JSON.stringify({ version: "0.2.0", configurations }));
  await editor.command("View: Show Run and Debug");
  await shows(sideBar().locator(".start-debug-action-item"), file);
  await editor.openFile(file);
  await editor.page.keyboard.press("F5");
}

async function runWith(file: string, source: string) {
  editor.writeFile(file, source);
  await editor.runGraph(file);
  await screen.send({ n: "1" });
}

/** VS Code does not always expand the first scope of a view that has only just opened. */
async function variablesShow(scope: string, text: string) {
  const variables = sideBar().locator(".debug-variables");
  await variables.getByText(scope).first().click();
  await editor.page.keyboard.press("ArrowRight");
  await shows(variables, text);
}

async function wholeScreenIsVisible() {
  for (const part of [screen.rows.first(), screen.snapshot, screen.node(/^retrieve/)]) await appears(part);
  await shows(sideBar().locator(".title-label"), /LangGraph/i);
  await hasCount(editor.page.locator(".editor-instance .monaco-editor").filter({ visible: true }), 0);
}

test("F5 runs a launch configuration, and a breakpoint set on the diagram holds", async () => {
  const input = { task: "growth", ids: [], step: 0, budget: 3 };
  await launchWithF5("typescript/retrieval.ts", { graph: "retrieval", input });
  await appears(screen.node(/^retrieve, next/));
  await wholeScreenIsVisible();

  await screen.chooseOnNode(/^retrieve/, "Add Breakpoint");
  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await appears(screen.node(/^retrieve, next, ran 1 time/));
  await wholeScreenIsVisible();
  await editor.screenshot("breakpoint");

  await editor.command("View: Show Run and Debug");
  await shows(sideBar().locator(".debug-breakpoints"), "retrieve");
  await variablesShow("State", "budget = 3");
  await editor.shortcut("removeBreakpoints");
});

test("a server that launch.json names is sent nothing until its address is confirmed", async () => {
  const server = await startProxy("");
  server.fault = (_, response) => response.writeHead(403).end();
  editor.writeFile("served.ts", graphWith("return {};"));
  await launchWithF5("served.ts", {
    graph: "served.ts",
    importFrom: server.address,
    env: { LANGGRAPH_API_KEY: "k-1" },
  });
  const dialog = editor.page.locator(".monaco-dialog-box");
  await shows(dialog, `Connect to ${server.address}?`);
  await editor.choose("Cancel");
  await disappears(dialog);
  await editor.command("Debug: Start Debugging");
  await shows(dialog, 'The launch configuration "served.ts" names this server');
  expect(server.requests).toEqual([]);
  await editor.choose("Connect");
  await shows(editor.graph.locator("body"), "refused the API key");
  expect(server.requests.map(({ headers }) => headers["x-api-key"])).toEqual(["k-1"]);
});

test("a line breakpoint in a .ts node is hit with its locals, beside the diagram", async () => {
  editor.writeFile("lines.ts", graphWith("const doubled: number = n * 2;\n    return { n: doubled };"));
  await editor.openFile("lines.ts", 8);
  await editor.page.keyboard.press("F9");
  await editor.command("LangGraph: Run Graph");
  await screen.send({ n: "1" });
  await appears(editor.page.locator(".debug-top-stack-frame-line"));
  await appears(editor.page.locator(".editor-group-container.locked"));
  await shows(screen.status, "Paused in code");
  await shows(editor.graph.getByRole("row", { selected: true }), "first");
  await variablesShow("Local", "doubled = 4");
  await editor.screenshot("line-breakpoint");

  await screen.press("Continue");
  await screen.ended();
  await editor.shortcut("removeBreakpoints");
});

test("a node that throws is fixed, saved and continued from its checkpoint", async () => {
  await runWith("fix.ts", graphWith('throw new Error("not yet");'));
  await shows(editor.graph.getByRole("region", { name: "Error" }), "not yet");
  await editor.openFile("fix.ts", 7);
  await editor.page.keyboard.press("Shift+End");
  await editor.page.keyboard.insertText("return n * ;");
  await editor.page.keyboard.press("ControlOrMeta+s");
  await shows(editor.page.locator(".statusbar"), "new code did not load");
  await hasCount(editor.page.locator(".notification-toast .codicon-error"), 0);
  await editor.page.keyboard.press("Shift+Home");
  await editor.page.keyboard.insertText("return { n: n * 10 };");
  await editor.page.keyboard.press("ControlOrMeta+s");
  await editor.command("LangGraph: Show Graph");
  await hasCount(screen.notice("Reload failed"), 0);
  await screen.press("Continue");
  await screen.ended();
  await screen.openTab("Fields");
  await shows(screen.content, /n\W+20/);
  await appears(screen.node(/^first, ran 1 time/));
});

test("the walkthrough ends in a running example", async () => {
  const lastStep = editor.page.getByText("Try it on an example");
  await editor.command("LangGraph: Get Started");
  await lastStep.click();
  await editor.page.getByRole("button", { name: "Run the Example" }).click();
  await appears(screen.node(/^retrieve, next/));
  await screen.press("Continue");
  await appears(editor.graph.getByRole("region", { name: "Approval" }));
});

test("a load that hangs can be cancelled", async () => {
  editor.writeFile("hangs.ts", `${graphWith("return {};")}await new Promise(() => setInterval(() => {}, 1000));`);
  await editor.openFile("hangs.ts");
  await editor.page.locator(".codelens-decoration").getByText("Run Graph").click();
  await appears(screen.button("Cancel"));
  await shows(editor.page.locator(".tab.active"), "hangs");
  await screen.press("Cancel");
  await disappears(editor.page.locator(".debug-toolbar"));
  await hasCount(editor.page.locator(".monaco-dialog-box"), 0);
});

test("a window reload in mid-run leaves no process and offers the thread again", async () => {
  const note = '(await import("node:fs")).writeFileSync("pid", `${process.pid}`);';
  await runWith("blocks.ts", graphWith(`${note} Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`));
  await expect.poll(() => existsSync(inWorkspace("pid"))).toBe(true);
  await appears(screen.node(/^second, running/));
  await editor.restart();
  await expect.poll(() => isRunning(Number(readFileSync(inWorkspace("pid"), "utf8")))).toBe(false);
  await editor.graph.getByRole("button", { name: "Run Again" }).click();
  await appears(screen.node(/^second, next/));
  await appears(screen.node(/^first, ran 1 time/));
});

test("without the Python Debugger a Python graph runs, and a line breakpoint says what it needs", async () => {
  const attributes = {
    graph: "python/chain.py",
    runtimeExecutable: path.join(inject("pythonEnvironments").warm, "bin/python"),
  };
  await launchWithF5("python/chain.py", attributes);
  await screen.say("Hello!");
  await editor.openFile("python/chain.py", 3);
  await editor.page.keyboard.press("F9");
  await shows(editor.page.locator(".notification-toast"), "Line breakpoints need the Python Debugger extension");
  await editor.shortcut("removeBreakpoints");
});
