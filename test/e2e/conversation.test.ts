/** Mending a conversation in the panel. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hasText, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

test("a repair and a trim say what they do, a reply in blocks is edited as text, and named settings are used", async () => {
  await editor.runFixture("hasty.ts");
  await screen.say("Where is it?");
  await screen.openTab("Messages");
  const preview = editor.state.getByRole("dialog");
  await screen.pressInState("Memory Tools", "Repair Tool Calls");
  await shows(preview, "moves to after the result");
  await screen.pressInState("Repair");
  await shows(screen.messages.last(), "Hurry");

  await screen.pressInState("More actions for message 2", "Edit Text");
  const box = editor.state.getByRole("textbox", { name: "Text of message 2" });
  await hasText(box, "Looking");
  await screen.rewrite(box, "Searching");
  await screen.pressInState("Save");
  await shows(screen.messages.nth(1), "Searching", "look");

  await screen.pressInState("Memory Tools", "Keep the Last…");
  await screen.rewrite(editor.state.getByRole("textbox", { name: "Messages to keep" }), "3");
  await shows(preview, "This keeps 1 of the last 3", "Remove 3 Messages");

  await screen.openTab("Fields");
  await screen.pressInState("Change the settings from here on");
  await screen.rewrite(editor.state.getByRole("textbox", { name: "context" }), '{"tone": "calm"}');
  // The draft outlasts a look at another tab.
  for (const tab of ["Calls", "Fields"]) await screen.openTab(tab);
  await screen.pressInState("Named Settings", "Save These Settings As…");
  await editor.answer("A name for these settings", "Calm");
  const named = join(editor.workspace, "langgraph-debugger.settings.json");
  onTestFinished(() => rmSync(named, { force: true }));
  await expect.poll(() => existsSync(named)).toBe(true);
  await screen.pressInState("Cancel");
  await screen.pressInState("Named Settings", 'Use "Calm"');
  await screen.pressInState("Save");
  await shows(screen.snapshot, "tone: calm");
  await shows(screen.composer, "Runs with tone: calm");
});
