/** The Graphs and Threads view, the Problems view and the palette's commands, in the real VS Code. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { useEditor } from "./support/editor";
import { hasCount, Screen, shows } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

const treeRow = (name: RegExp) =>
  editor.page.getByRole("tree", { name: "Graphs and Threads" }).getByRole("treeitem", { name });

/** Answers a save or open dialog, which in a browser is a quick input. */
async function chooseFile(title: string, name: string) {
  const file = path.join(editor.workspace, name);
  const input = editor.page.locator(".quick-input-widget", { hasText: title }).locator(".quick-input-box input");
  // The dialog writes its own path into the box once it has listed the folder.
  await expect.poll(() => input.inputValue()).toContain(editor.workspace);
  await editor.quickPickRow("package.json").waitFor();
  await input.fill(file);
  await expect.poll(async () => (await input.isVisible()) && (await input.press("Enter"), true)).toBe(false);
  await expect.poll(() => existsSync(file)).toBe(true);
  return readFileSync(file, "utf8");
}

test("a thread is named, found, exported, deleted, imported and opened", async () => {
  editor.writeFile("notes/package.json", '{ "type": "module" }');
  editor.writeFile(
    "notes/notes.ts",
    `import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
export const notes = new StateGraph(MessagesAnnotation)
  .addNode("jot", () => ({ messages: [{ role: "ai", content: "Noted." }] }))
  .addEdge("__start__", "jot")
  .compile();`,
  );
  await editor.runGraph("notes/notes.ts");
  await screen.say("Remember the walnuts");
  await screen.openTab("Messages");

  await editor.command("LangGraph: Export Diagram as Mermaid");
  expect(await chooseFile("Export Diagram", "notes/notes.mmd")).toMatch(/^flowchart[^]*jot/);
  await editor.command("LangGraph: Keep Last Messages");
  await editor.answer("How many", "1");
  await shows(editor.page.locator(".monaco-dialog-box"), "human: Remember the walnuts");
  await editor.choose("Remove");
  await hasCount(screen.messages, 1);
  await editor.command("LangGraph: Compare in Diff Editor");
  await editor.pick("step 1 · jot");
  await shows(editor.page.locator(".monaco-diff-editor .original"), "walnuts");
  await editor.reset();

  await editor.command("LangGraph: Search Threads");
  await editor.answer("Search the threads", "walnuts");
  await hasCount(treeRow(/./), 2);
  await treeRow(/walnuts/).hover();
  await treeRow(/walnuts/)
    .getByRole("button", { name: "Name Thread" })
    .click();
  await editor.answer("A name for thread", "-- [shopping](command:x)");
  await treeRow(/walnuts/)
    .getByText("-- [shopping](command:x)")
    .waitFor();
  await editor.screenshot("threads");

  await editor.command("LangGraph: Export Thread");
  await editor.pick("shopping");
  await chooseFile("Export Thread", "notes/thread.json");
  await editor.command("LangGraph: Delete Thread");
  await editor.pick("shopping");
  await editor.choose("Delete");
  await hasCount(treeRow(/./), 0);

  await editor.command("LangGraph: Import Thread File");
  await chooseFile("Import Thread", "notes/thread.json");
  await editor.pick(/notes.*\.langgraph-debugger/);
  await treeRow(/walnuts/).click();
  await shows(screen.messages, "Noted.");
  await hasCount(screen.rows, 4);
  await editor.command("LangGraph: Clear Thread Search");
});
