/** The input box of code that reads the terminal. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { appears, hasCount, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

test("another picker only puts the box aside, and Escape cancels it", async () => {
  const { keyboard } = editor.page;
  editor.writeFile("typescript/terminal.ts", readFileSync(new URL("../fixtures/terminal.ts", import.meta.url), "utf8"));
  await editor.openFile("typescript/terminal.ts");
  await editor.command("LangGraph: Run Graph");
  await editor.typeInQuickInput("sk-typed", "TERMINAL_KEY");
  expect(await editor.page.locator(".quick-input-box input").getAttribute("type")).toBe("password");
  await editor.screenshot("terminal-at-load");
  await keyboard.press("F1");
  await appears(editor.quickPickRow(/./));
  await keyboard.press("Escape");
  await screen.notice("Terminal input").getByRole("button", { name: "Answer" }).click();
  await editor.answer("TERMINAL_KEY", "-4711");

  await screen.send({ how: "question" });
  await editor.typeInQuickInput("A", "Name?");
  await shows(screen.status, "Waiting for your answer");
  await editor.screenshot("terminal-in-node");
  await keyboard.press("Escape");
  await shows(screen.notice("Error"), "cancelled");
  await hasCount(screen.notice("Terminal input"), 0);
  await screen.press("Continue");
  await editor.answer("Name?", "Ann");
  await screen.ended();
  await screen.openTab("Fields");
  await shows(screen.content, "Ann");
});
