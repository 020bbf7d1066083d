/** An untrusted workspace runs no user code. The shared editor has trust switched off, so this starts another. */
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { CodeServer } from "../../scripts/lib/code-server.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { startTestServer } from "../../scripts/lib/test-editor.mjs";
import { appears } from "./support/checks";
import { Editor } from "./support/editor";

const GRAPH = `import { writeFileSync } from "node:fs";
import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
writeFileSync("ran", "");
export const graph = new StateGraph(MessagesAnnotation).addNode("only", () => ({})).addEdge("__start__", "only").compile();
`;

test("F5 with no launch.json runs the file's graph once the workspace is trusted, and leaves other files alone", async () => {
  const home = mkdtempSync(path.join(root, ".scratch", "trust-"));
  const workspace = mkdtempSync(path.join(home, "workspace-"));
  const server = new CodeServer(home, inject("editor").extensions);
  const settings = { "security.workspace.trust.startupPrompt": "never" };
  const { child, url } = await startTestServer(server, { settings });
  const editor = new Editor({ ...inject("editor"), url, workspace });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await editor.screenshot("failed-trust", true);
    await editor.closeWindow();
    if (child.kill()) await once(child, "exit");
    rmSync(home, { recursive: true, maxRetries: 10 });
  });
  writeFileSync(path.join(workspace, "package.json"), "{}");
  writeFileSync(path.join(workspace, "graph.ts"), GRAPH);
  writeFileSync(path.join(workspace, "plain.js"), "");
  await editor.connect();

  await editor.openFile("graph.ts");
  await appears(editor.page.locator(".codelens-decoration").getByText("Run Graph"));
  await editor.command("LangGraph: Run Graph");
  await editor.choose("Cancel");
  await editor.page.locator(".monaco-editor .view-lines").click();
  await editor.page.keyboard.press("F5");
  await appears(editor.page.locator(".monaco-dialog-box"));
  expect(existsSync(path.join(workspace, "ran"))).toBe(false);

  await editor.page
    .locator(".monaco-dialog-box")
    .getByRole("button", { name: /^Trust/ })
    .click();
  await editor.pick(/^LangGraph/);
  await appears(editor.graph.locator("svg g.node").first());
  expect(existsSync(path.join(workspace, "ran"))).toBe(true);

  await editor.command("Debug: Stop");
  await editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  await editor.openFile("plain.js");
  await editor.page.keyboard.press("F5");
  await appears(editor.quickPickRow(/^Node\.js/));
  expect(await editor.quickPickRow(/LangGraph/).count()).toBe(0);
});
