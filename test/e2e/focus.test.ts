/** Nothing that the user did not just ask for moves the focus or the caret. Auto save is on. */
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { appears, hasCount, hasFocus, hasText, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

/** Longer than auto save waits, and than VS Code takes to act on a stop. */
const PAUSE_MS = 1500;

test("typing stays where it is over a reload, an edit and a slow run's stop", async () => {
  const { page } = editor;
  const source = page.locator('.monaco-editor[data-uri$="slow.ts"]');
  const variables = page.locator(".debug-variables");
  await editor.runFixture("slow.ts");
  const original = editor.readFile("slow.ts");
  // VS Code unfolds the first scope at a stop, but not when it makes the view after one.
  await editor.command("View: Show Run and Debug");
  await appears(variables);
  await screen.send({ note: "first", visits: "0" }, { straightThrough: false });
  await appears(screen.node(/^wait, next/));
  await screen.chooseOnNode(/^wait/, "Go to Source");
  await appears(source.and(page.locator(".focused")));
  await editor.command("View: Show Run and Debug");
  await shows(variables, "visits = 0");
  await page.locator(".debug-watch").hover();
  await page.getByRole("button", { name: "Add Expression" }).click();
  await hasFocus(page.locator(".debug-watch input"));
  await page.keyboard.type("state.visits + 1\n");

  // A reload leaves the caret in the source, and the composer as it was.
  await screen.write("note", "half");
  await source
    .locator(".view-line")
    .first()
    .click({ position: { x: 30, y: 5 } });
  for (const key of ["ControlOrMeta+End", "ArrowLeft"]) await page.keyboard.press(key);
  await page.keyboard.type(" one");
  await shows(page.locator(".statusbar"), "new code is loaded");
  await delay(PAUSE_MS);
  await page.keyboard.type(" two");

  // So does the stop of a run that was begun from here, with code that is saved meanwhile.
  await page.keyboard.press("F10");
  await appears(screen.node(/^wait, running/));
  await page.keyboard.type(" three");
  await shows(editor.graph.locator(".attention"), "Changed since");
  editor.writeFile("go-on", "");
  await shows(variables, "visits = 1");
  await delay(PAUSE_MS);
  await page.keyboard.type(" four");
  await expect.poll(() => editor.readFile("slow.ts")).toBe(original.replace(/\n$/, " one two three four\n"));
  await hasText(screen.box("note"), "half");
  await editor.screenshot("typing-beside-a-stop");

  // The composer keeps the keyboard at a stop, and the timeline as it rewinds.
  await screen.press("Step");
  await appears(screen.node(/^wait, running/));
  await screen.box("note").click();
  await page.keyboard.press("End");
  editor.writeFile("go-on", "");
  await shows(variables, "visits = 2");
  await delay(PAUSE_MS);
  await page.keyboard.type(" done");
  await hasText(screen.box("note"), "half done");
  await screen.rows.last().click();
  for (const visits of [1, 0]) {
    await page.keyboard.press("ArrowUp");
    await shows(variables, `visits = ${visits}`);
  }
  await hasFocus(editor.graph.getByRole("treegrid"));

  // A JSON tab applies when the user saves it, and stays in front.
  await editor.command("LangGraph: Edit State as JSON");
  await appears(page.locator('.monaco-editor.focused[data-uri*="state.json"]'));
  for (const key of ["ArrowDown", "ArrowDown", "End"]) await page.keyboard.press(key);
  await page.keyboard.press("Backspace");
  await page.keyboard.type("4");
  await delay(PAUSE_MS);
  await hasCount(screen.rows, 3);
  await page.keyboard.type("2");
  await editor.screenshot("json-tab");
  await page.keyboard.press("ControlOrMeta+s");
  await shows(variables, "visits = 42");
  await delay(PAUSE_MS);
  await page.keyboard.type("0");
  await page.locator(".codelens-decoration").getByText("Apply to the State").click();
  await shows(variables, "visits = 420");
  await shows(page.locator(".debug-watch"), "421");
  await hasCount(screen.rows, 6);
  await hasCount(page.locator(".notification-toast"), 0);

  // A stop that VS Code's own toolbar has just asked for does go to its line.
  await page.locator(".debug-toolbar .codicon-debug-step-back").click();
  await appears(source.locator(".debug-top-stack-frame-line"));
  await page.locator(".debug-watch").hover();
  await page.getByRole("button", { name: "Remove All Expressions" }).click();
});
