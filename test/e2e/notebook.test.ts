/** A notebook in the editor: starting it, the ways back into its cells, line breakpoints, and editing it meanwhile. */
import { rmSync } from "node:fs";
import path from "node:path";
import { beforeAll, onTestFinished, expect, test } from "vitest";
import { appears, disappears, flashes, hasCount, hasFocus, hasText, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Notebook, notebookOf } from "./support/notebooks";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);
const notebook = new Notebook(editor);

beforeAll(() => editor.installPython());

const CARET = ".monaco-editor.focused .cursor";
const STOP = ".debug-top-stack-frame-line";
const DIVISION = 'part = total // state["n"]';

const hasOn = (decoration: string, line: string) => expect.poll(() => notebook.lineWith(decoration)).toBe(line);
const tabs = () => editor.page.locator(".tabs-container .tab");

test("links and breakpoints lead into cells, which are edited and never saved", async () => {
  const { keyboard } = editor.page;
  const file = "python/counter.ipynb";
  editor.writeFile(file, notebookOf(["counter"]));
  editor.writeFile(".vscode/settings.json", JSON.stringify({ "files.autoSave": "off" }));
  onTestFinished(() => rmSync(path.join(editor.workspace, ".vscode/settings.json")));
  await notebook.open(file);
  const lens = notebook.root.locator(".codelens-decoration a", { hasText: "Run Graph" });
  await hasCount(lens, 1);
  await editor.screenshot("notebook-lens");
  await lens.click();
  await appears(editor.page.locator(".tab.active", { hasText: /^(Graph|counter.ipynb:graph|counter)$/ }));
  await keyboard.type("dd");
  await screen.send({ n: "0" });

  const error = screen.notice("Error");
  await error.getByRole("button", { name: "counter.ipynb, cell 2, line 3" }).click();
  await hasOn(CARET, DIVISION);
  await keyboard.press("F9");
  await screen.chooseOnNode(/^share/, "Go to Source");
  await hasOn(CARET, "def share(state):");
  await error.getByText("Stack").click();
  await error.getByRole("button", { name: /counter\.ipynb#cell2", line 3/ }).click();
  await hasOn(CARET, DIVISION);
  await hasCount(tabs(), 2);
  await editor.screenshot("notebook-error");

  // The node's cell becomes the third, and reads a name from the new one.
  // VS Code learns late that a webview had the focus, and may then take the diagram's group for the active one.
  await notebook.line(DIVISION).click();
  await editor.command("Notebook: Insert Code Cell Above");
  await hasOn(CARET, "");
  await keyboard.insertText("EXTRA = 1");
  await notebook.line("total = 84").click();
  await keyboard.press("End");
  await keyboard.insertText(" + EXTRA");
  // For a moment after typing, the cell may take the focus back from a webview.
  const loaded = editor.page.locator(".statusbar-item", { hasText: "The graph's new code is loaded" });
  await appears(loaded);
  await screen.edit("n", "5");
  await shows(screen.content, "n: 5");
  await error.getByRole("button", { name: "counter.ipynb, cell 2, line 3" }).click();
  await hasOn(CARET, DIVISION);
  // VS Code unfolds the scope and the thread by itself only if the view was open before the stop.
  const variables = editor.page.getByRole("tree", { name: "Debug Variables" });
  await editor.command("View: Show Run and Debug");
  await appears(variables);
  await screen.press("Continue");
  await hasOn(STOP, DIVISION);
  await shows(variables, /total\W+85/);
  await shows(editor.page.locator(".debug-call-stack"), "counter.ipynb, cell 3");
  await editor.screenshot("notebook-breakpoint");
  await keyboard.press("F10");
  await hasOn(STOP, 'return {"n": part}');
  await shows(variables, /part\W+17/);
  await screen.press("Continue");
  await screen.ended();

  await editor.shortcut("removeBreakpoints");
  await notebook.line("def share").click();
  await keyboard.press("End");
  await keyboard.press("Backspace");
  const progress = editor.page.locator(".statusbar-item", { hasText: "Reloading the graph" });
  await flashes(progress);
  await disappears(progress);
  await hasCount(screen.notice("Reload failed"), 0);
  await hasOn(CARET, "def share(state)");
  await editor.screenshot("notebook-half-typed");
  await notebook.line("EXTRA = 1").click();
  await shows(screen.notice("Reload failed"), "cell 3, line 1");
  await editor.screenshot("notebook-reload-failed");
  await editor.command("View: Focus Problems");
  await editor.page.locator(".markers-panel .marker-message-line").first().dblclick();
  await hasOn(CARET, "def share(state)");
  await keyboard.press("End");
  await keyboard.insertText(":");
  await appears(loaded);
  await appears(screen.node("share, ran 1 time"));
  await hasOn(CARET, "def share(state):");
  await editor.shortcut("togglePanel");

  expect(editor.readFile(file)).toBe(notebookOf(["counter"]));
}, 300_000);

test("a graph that needs a call names its cell, loads once that is allowed, and runs again after it has moved", async () => {
  editor.writeFile("python/planned.ipynb", notebookOf(["planned"]));
  await notebook.open("python/planned.ipynb");
  await editor.command("LangGraph: Run Graph");
  await editor.pick("cell 3");
  await editor.graph.getByRole("button", { name: "planned.ipynb, cell 2, line 1" }).click();
  await hasOn(CARET, 'plan = planner.invoke({"name": ""})');
  await editor.screenshot("notebook-needs-call");
  await screen.press("Make the Call and Load");
  await screen.send({ name: "Mina" });
  await screen.ended();

  await screen.press("Stop");
  await appears(screen.button("Run Again"));
  await notebook.line("plan = planner").click();
  await editor.command("Notebook: Insert Code Cell Above");
  await hasOn(CARET, "");
  await screen.press("Run Again");
  await appears(editor.graph.getByRole("button", { name: "planned.ipynb, cell 3, line 1" }));
  await screen.press("Make the Call and Load");
  await appears(screen.node("greet, ran 1 time"));
});

test("the example is listed, offers its sample input, and is stepped into beside the diagram", async () => {
  editor.writeFile("python/.ipynb_checkpoints/notebook-checkpoint.ipynb", editor.readFile("python/notebook.ipynb"));
  await editor.command("LangGraph: Run Graph");
  await editor.typeInQuickInput("notebook");
  await shows(editor.quickPickRow("python/notebook.ipynb"), "cell 4");
  await hasCount(editor.quickPickRow("checkpoint"), 0);
  await editor.pick("python/notebook.ipynb");
  await hasText(screen.box("Message"), "What is 6 times 7?");
  await hasFocus(screen.box("Message"));
  await screen.send({}, { straightThrough: false });
  await appears(screen.node("assistant, next"));
  await screen.press("Into");
  await hasOn(STOP, 'conversation = state["messages"]');
  await shows(screen.status, "Paused in code");
  await hasCount(tabs(), 2);
  await editor.screenshot("notebook-step-into");
  await screen.press("Continue");
  await screen.ended();
  await screen.openTab("Messages");
  await shows(screen.messages.last(), "42");
});

test.each([
  { name: "cut-off", text: notebookOf(["counter"]).slice(0, 200), cause: /cut-off\.ipynb:\d+/ },
  { name: "deno", text: notebookOf(["counter"]).replace('"python"', '"typescript"'), cause: "in typescript" },
])("a notebook that cannot be loaded says why: $name", async ({ name, text, cause }) => {
  editor.writeFile(`python/${name}.ipynb`, text);
  await notebook.open(`python/${name}.ipynb`);
  await editor.command("LangGraph: Run Graph");
  await shows(editor.graph.getByRole("alert"), cause);
});

test("an untitled notebook has the button once it mentions LangGraph, and is saved to run", async () => {
  await editor.command("Create: New Jupyter Notebook");
  await notebook.root.locator(".view-line").click();
  await hasCount(notebook.runButton, 0);
  await editor.page.keyboard.insertText("import langgraph");
  await notebook.runButton.click();
  await editor.choose("Save…");
  await editor.chooseFile("Save As", "fresh.ipynb");
  await shows(editor.graph.getByRole("alert"), "fresh.ipynb could not be run");
});
