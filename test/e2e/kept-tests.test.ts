/** A thread kept as a regression test, in the real VS Code's Testing view. */
import { rmSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server";
import { appears, click, hasCount, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

const GRAPH = `import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
const model = new ChatOpenAI({ model: "gpt-4o-mini" });
async function advise({ messages }) {
  return { messages: [await model.invoke([{ role: "system", content: process.env.TONE }, ...messages])] };
}
export const florist = new StateGraph(MessagesAnnotation)
  .addNode("greet", () => ({}))
  .addNode("advise", advise)
  .addEdge("__start__", "greet")
  .addEdge("greet", "advise")
  .compile();`;

const testRow = (name: RegExp) => editor.page.locator(".test-explorer").getByRole("treeitem", { name });

async function press(row: RegExp, button: string) {
  await testRow(row).hover();
  await click(testRow(row).getByRole("button", { name: button }));
}

test("a kept thread passes, shows a changed prompt, stops there, and is accepted with real calls", async () => {
  const model = await startModelServer(({ messages }) => `Tulips. ${String(messages[0]!.content)}`);
  const remove = (folder: string) => rmSync(path.join(editor.workspace, folder), { recursive: true, force: true });
  onTestFinished(() => (["florist/tests", ".vscode/launch.json"].forEach(remove), model.close()));
  const env = Object.entries({ ...model.env, TONE: "Be brief." }).map(([name, value]) => `${name}=${value}\n`);
  editor.writeFile("florist/package.json", '{ "type": "module" }');
  editor.writeFile("florist/.env", env.join(""));
  editor.writeFile("florist/florist.ts", GRAPH);
  await editor.runGraph("florist/florist.ts");
  await screen.say("Flowers for Mina");
  await editor.command("LangGraph: Keep as Regression Test");
  await editor.pick("Flowers for Mina");
  await editor.choose("Show in Testing");

  editor.writeFile("florist/tests/threads/torn.thread.json", "<<<<<<< HEAD");
  await appears(testRow(/^torn/));
  await press(/^torn/, "Run Test");
  await appears(testRow(/^torn.*Errored/));
  await press(/^florist.florist/, "Run Test");
  await appears(testRow(/^Flowers for Mina.*Passed/));

  const launch = { type: "langgraph", request: "launch", name: "Florist", graph: "florist.ts" };
  const configurations = [{ ...launch, cwd: "${workspaceFolder}/florist", env: { TONE: "Be warm." } }];
  editor.writeFile(".vscode/launch.json", JSON.stringify({ version: "0.2.0", configurations }));
  await shows(editor.page.locator(".statusbar"), "Florist");
  await press(/^Flowers for Mina/, "Run Test");
  await click(testRow(/^Flowers for Mina.*Failed/));
  await shows(editor.page.locator(".monaco-diff-editor"), /Be.brief\./, /Be.warm\./);
  await shows(editor.page.locator(".tab.active"), "florist.ts");
  await editor.screenshot("kept-difference");

  await press(/^Flowers for Mina/, "Debug Test");
  await appears(screen.node(/^advise, next/));
  await editor.screenshot("kept-debug");
  expect(model.requests).toHaveLength(1);

  await editor.command("LangGraph: Accept: Record Anew");
  await editor.pick("Flowers for Mina");
  await shows(editor.page.locator(".monaco-dialog-box"), /Models are called.*tools really run/);
  await editor.screenshot("kept-accept");
  expect(model.requests).toHaveLength(1);
  await editor.choose("Make Real Calls");
  await editor.command("Focus on Test Explorer View");
  await appears(testRow(/^Flowers for Mina.*Passed/));
  expect(editor.readFile("florist/tests/threads/flowers-for-mina.thread.json")).toContain("Tulips. Be warm.");

  remove("florist/tests");
  await hasCount(testRow(/^(florist|torn)/), 0);
  if (await editor.page.locator(".part.panel").isVisible()) await editor.shortcut("togglePanel");
});
