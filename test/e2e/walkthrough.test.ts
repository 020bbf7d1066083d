/** docs/walkthrough.md, as it is written. With `E2E_SCREENSHOTS=1`, it takes that page's pictures anew. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { appears, areStacked, click, hasFocus, hasText, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);

const FILE = "typescript/chat.ts";
const page = readFileSync(path.join(root, "docs/walkthrough.md"), "utf8");
const [bug, fix] = [...page.matchAll(/```ts\n +(.*)\n/g)].map((match) => match[1]);
const inputs = [...page.matchAll(/^ +- `(.*)`$/gm)].map((match) => match[1]);

/** The window without its title, activity and status bars. */
async function picture(name: string, part: { width?: number; height?: number } = {}) {
  if (!process.env.E2E_SCREENSHOTS) return;
  await editor.page.mouse.move(0, 0);
  const clip = { x: 48, y: 35, width: 1232, height: 663, ...part };
  await editor.page.screenshot({ path: path.join(root, "docs/pictures", `${name}.png`), clip });
}

async function send(input: string) {
  const before = await screen.snapshot.innerText();
  await screen.send({ input });
  await screen.ended(before);
  await hasText(screen.box("input"), "");
  await hasFocus(screen.box("input"));
  await areStacked(screen.messages);
}

test("the walk-through finds why the chat forgets a name, and fixes it", { timeout: 300_000 }, async () => {
  const source = editor.readFile(FILE);
  onTestFinished(() => editor.writeFile(FILE, source));
  expect(source).toContain(bug);
  await editor.resize("small");
  await editor.runGraph(FILE);

  for (const [turn, count] of [2, 4, 6, 6, 6].entries()) {
    await send(inputs[turn]);
    await screen.openTab("Messages");
    await shows(screen.content, `${count} messages`, inputs[turn]);
  }
  await shows(screen.messages.last(), "I do not know your name.");
  await picture("wrong-answer");

  await screen.pressInState("More actions for message 6", "What the Model Saw");
  const saw = editor.state.getByRole("region", { name: "What the model saw" });
  await shows(saw, "2 messages dropped", "My name is Mina.");
  await saw.getByText("Nice to meet you, Mina.").scrollIntoViewIfNeeded();
  await picture("what-the-model-saw", { width: 300, height: 520 });
  await editor.page.keyboard.press("Escape");

  await screen.write("Search in Thread", "Mina");
  await shows(editor.graph.getByRole("status", { name: "Search results" }), "Lost by trim");
  await click(screen.rows.filter({ hasText: "lost here" }));
  await screen.openTab("Changes");
  await shows(editor.state.getByRole("group", { name: "Change of messages" }), "2 messages removed", "Mina");
  await picture("lost-here", { height: 540 });

  await screen.press("Show among the other steps");
  await screen.press("Back");
  await appears(screen.node(/^trim, next/));
  await screen.chooseOnNode(/^trim/, "Go to Source");
  await appears(editor.page.locator('.monaco-editor.focused[data-uri$="chat.ts"]'));
  for (const key of ["ArrowDown", "End", "Shift+Home"]) await editor.page.keyboard.press(key);
  await editor.page.keyboard.insertText(fix);
  await editor.page.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => editor.readFile(FILE)).toBe(source.replace(bug, fix));
  await editor.page
    .getByRole("tab", { name: "chat.ts" })
    .getByRole("button", { name: /^Close/ })
    .click();

  await screen.openTab("Messages");
  await screen.press("Step");
  await shows(screen.content, "6 messages", "My name is Mina.");
  await send(inputs[4]);
  await shows(screen.messages.last(), "Your name is Mina.");
  await picture("fixed");

  // Beyond the page: its messages are plain objects, which are plotted and edited like any others.
  await screen.openTab("Usage");
  await appears(editor.state.getByRole("img", { name: /^Messages: 0 at step -?\d, 6 at step \d+, at most 8$/ }));
  await shows(screen.content, "Tokens (estimate)", /agent 6 /);

  await screen.openTab("Messages");
  await screen.pressInState("Remove message 5");
  await shows(screen.content, "5 messages");
  await screen.pressInState("More actions for message 5", "Edit Text");
  await screen.rewrite(editor.state.getByRole("textbox", { name: "Text of message 5" }), "A **better** answer");
  await screen.pressInState("Save");
  await shows(screen.messages.last().locator("p strong"), "better");
  await screen.pressInState("Memory Tools", "Keep the Last…");
  await hasFocus(editor.state.getByRole("textbox", { name: "Messages to keep" }));
  await editor.page.keyboard.type("1");
  await screen.pressInState("Remove 4 Messages");
  await screen.hasMessages(1);

  // The next question is begun while the last one leaves the box.
  const next = "And what comes after that?";
  await screen.write("input", "Question 5");
  await editor.page.keyboard.press("Enter");
  await editor.page.keyboard.type(next, { delay: 10 });
  await screen.hasMessages(3);
  await hasText(screen.box("input"), next);
});
