/** The Graphs and Threads view, the Problems view and the palette's commands, in the real VS Code. */
import { expect, test } from "vitest";
import { appears, hasCount, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

const treeRow = (name: RegExp) =>
  editor.page.getByRole("tree", { name: "Graphs and Threads" }).getByRole("treeitem", { name });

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

  const tabs = editor.page.locator(".tabs-container .tab");
  // First in the row, it is clear of the floating debug toolbar.
  await shows(tabs.first(), /notes$/);
  await tabs.first().click({ button: "middle" });
  await hasCount(tabs, 1);
  await editor.command("LangGraph: Export Diagram as Mermaid");
  expect(await editor.chooseFile("Export Diagram", "notes/notes.mmd")).toMatch(/^flowchart[^]*jot/);
  await editor.command("LangGraph: Keep Last Messages");
  await editor.answer("How many", "1");
  await shows(editor.page.locator(".monaco-dialog-box"), "human: Remember the walnuts");
  await editor.choose("Remove");
  await screen.hasMessages(1);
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
  await appears(treeRow(/walnuts/).getByText("-- [shopping](command:x)"));
  await editor.screenshot("threads");

  await editor.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
  await editor.command("LangGraph: Copy for a Coding Agent");
  await editor.pick("shopping");
  await expect.poll(clipboard).toMatch(/<graph-data>\nThread .*shopping[^]*Step 1: jot[^]*Status: end/);

  await editor.command("LangGraph: Export Thread");
  await editor.pick("shopping");
  await editor.chooseFile("Export Thread", "notes/thread.json");
  await editor.command("LangGraph: Delete Thread");
  await editor.pick("shopping");
  await editor.choose("Delete");
  await hasCount(treeRow(/./), 0);

  await editor.command("LangGraph: Import Thread File");
  await editor.chooseFile("Import Thread", "notes/thread.json");
  await editor.pick(/notes.*\.langgraph-debugger/);
  await treeRow(/walnuts/).click();
  await shows(screen.messages, "Noted.");
  await hasCount(screen.rows, 3);
  await screen.rows.filter({ hasText: "jot" }).click({ button: "right" });
  await editor.graph.getByRole("menuitem", { name: "Copy for a Coding Agent" }).click();
  await expect.poll(clipboard).toMatch(/<graph-data>\nStep 1 .*jot[^]*messages \+ ai: Noted/);

  await editor.command("LangGraph: New Thread");
  await screen.say("More walnuts");
  await hasCount(treeRow(/walnuts/), 2);
  // The row that was opened is still selected.
  await treeRow(/More walnuts/).click({ modifiers: ["ControlOrMeta"] });
  await treeRow(/shopping/)
    .getByRole("button", { name: "Delete Thread" })
    .click();
  await shows(editor.page.locator(".monaco-dialog-box"), /Delete 2 threads\?.*7 checkpoints.*frees about \d+ KB/s);
  await editor.screenshot("delete-threads");
  await editor.choose("Delete");
  await hasCount(treeRow(/./), 0);
  await editor.command("LangGraph: Clear Thread Search");
  await shows(editor.page.locator(".pane-header", { hasText: "Graphs and Threads" }), /\d [KM]B on disk/);
});

test("a save lists the graphs of that file, and reads no other", async () => {
  const graph = (name: string) =>
    `import { StateGraph } from "@langchain/langgraph";\nexport const ${name} = new StateGraph({}).compile();\n`;
  /** The tree draws only the rows in view. */
  async function listed() {
    const labels: string[] = [];
    await editor.page.keyboard.press("Home");
    for (let page = 0; page < 20; page++) {
      labels.push(...(await treeRow(/./).locator(".label-name").allInnerTexts()));
      await editor.page.keyboard.press("PageDown");
    }
    return labels;
  }
  editor.writeFile("saved.ts", graph("scanned"));
  await editor.openFile("saved.ts");
  await editor.command("LangGraph: Refresh Graphs and Threads");
  await editor.command("Focus on Graphs and Threads View");
  await expect.poll(listed).toContain("scanned");

  editor.writeFile("saved-elsewhere.ts", graph("unread"));
  await editor.openFile("saved.ts");
  await editor.retype(graph("typed"));
  await editor.command("Focus on Graphs and Threads View");
  await expect.poll(listed).toContain("typed");
  expect(await listed()).not.toContain("unread");
});
