/** The README's six steps, as they are written: in both languages, by mouse and by keyboard alone. */
import type { Locator } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { appears, hasCount, hasFocus, hasText, isInView, shows } from "./support/checks";
import { useEditor } from "./support/editor";
import { Screen } from "./support/screen";

const editor = useEditor();
const screen = new Screen(editor);
const QUESTION = "What is 6 times 7?";

beforeAll(() => editor.installPython());

interface Hands {
  runGraph(file: string): Promise<void>;
  press(button: string): Promise<void>;
  breakBefore(node: string): Promise<void>;
  rewind(row: string): Promise<void>;
  remove(message: number): Promise<void>;
  confirm(button: Locator): Promise<void>;
  openThread(id: string): Promise<void>;
}

const tree = () => editor.page.getByRole("tree", { name: "Graphs and Threads" });

const mouse: Hands = {
  async runGraph(file) {
    const { page } = editor;
    const explorer = page.getByRole("tree", { name: "Files Explorer" });
    if (!(await explorer.isVisible())) await page.locator('.activitybar a[aria-label^="Explorer"]').click();
    await appears(explorer);
    await explorer.hover();
    await page.getByRole("button", { name: "Collapse Folders in Explorer" }).click();
    const [folder, row] = file.split("/").map((name) => explorer.getByRole("treeitem", { name, exact: true }));
    // The Explorer collapses once it has read its folders, which may be after the click.
    const opened = page.locator(`.monaco-editor[data-uri$="${file}"]`);
    const open = async () => {
      if ((await folder.getAttribute("aria-expanded")) === "false") await folder.click();
      else if (await row.isVisible()) await row.click();
      return opened.isVisible();
    };
    await expect.poll(open, { interval: 400 }).toBe(true);
    await page.locator('.activitybar a[aria-label^="Manage"]').click();
    await page.getByRole("menuitem", { name: "Command Palette" }).click({ delay: 150 });
    await editor.typeInQuickInput("LangGraph: Run Graph");
    await editor.pick("LangGraph: Run Graph");
  },
  press: (button) => screen.press(button),
  breakBefore: (node) => screen.press(`Add breakpoint on ${node}`),
  rewind: (row) => screen.press(`Rewind to ${row}`),
  remove: (message) => screen.pressInState(`Remove message ${message}`),
  confirm: (button) => button.click(),
  async openThread(id) {
    const row = tree().getByRole("treeitem", { name: id });
    await tree().getByRole("treeitem").first().hover();
    await editor.page.mouse.wheel(0, -5000);
    await expect.poll(async () => (await row.count()) || editor.page.mouse.wheel(0, 20)).toBe(1);
    await row.click({ position: { x: 80, y: 10 } });
  },
};

const enter = () => editor.page.keyboard.press("Enter");

const keyboard: Hands = {
  async runGraph(file) {
    await editor.openFile(file);
    await editor.command("LangGraph: Run Graph");
  },
  async press(button) {
    await appears(screen.button(button));
    if (button !== "Send") await editor.moveFocusTo(screen.button(button), "Shift+Tab");
    await enter();
  },
  async breakBefore(node) {
    await editor.moveFocusTo(screen.node(/./).and(editor.graph.locator('[tabindex="0"]')));
    await editor.moveFocusTo(screen.node(new RegExp(`^${node}`)), "ArrowUp");
    await editor.page.keyboard.press("F9");
  },
  async rewind(row) {
    await editor.moveFocusTo(editor.graph.getByRole("treegrid"));
    await editor.pressUntil(
      "ArrowUp",
      editor.graph.getByRole("row", { selected: true }).getByLabel(`Rewind to ${row}`),
    );
  },
  async remove(message) {
    await editor.command("Focus on State View");
    await expect.poll(() => editor.state.locator("body").evaluate(() => document.hasFocus())).toBe(true);
    await editor.moveFocusTo(editor.state.getByRole("button", { name: `Remove message ${message}` }));
    await enter();
  },
  async confirm(button) {
    await hasFocus(button);
    await enter();
  },
  async openThread(id) {
    await appears(tree().getByRole("treeitem").first());
    await editor.command("Focus on Graphs and Threads View");
    await hasFocus(tree());
    await editor.page.keyboard.press("Home");
    await editor.pressUntil(
      "ArrowDown",
      tree().getByRole("treeitem", { name: id }).and(editor.page.locator(".focused")),
    );
    await enter();
  },
};

describe("the README's steps", () => {
  test.each([
    { language: "TypeScript", file: "typescript/agent.ts", way: "mouse", hands: mouse },
    { language: "Python", file: "python/agent.py", way: "keyboard", hands: keyboard },
  ])("in $language, by $way", { timeout: 300_000 }, async ({ language, file, way, hands }) => {
    const picture = (step: string) => editor.screenshot(`readme-${language.toLowerCase()}-${way}-${step}`);
    if (way === "keyboard") await editor.resize("small");

    await hands.runGraph(file);
    await appears(screen.node("model"));
    await hasFocus(screen.box("Message"));
    await picture("1");

    await editor.page.keyboard.type(QUESTION);
    await hasText(screen.box("Message"), QUESTION);
    await hands.press("Send");
    await appears(screen.node("model, next"));
    await shows(screen.messages, /^Human What is 6 times 7\?$/);
    await hasText(screen.box("Message"), "");
    await picture("2");

    await hands.press("Step");
    await appears(screen.node("tools, next"));
    await hands.breakBefore("model");
    await appears(screen.node(/^model.*has a breakpoint/));
    await hands.press("Continue");
    await appears(screen.node(/^model, next, ran 1 time/));
    await screen.hasMessages(3);
    await picture("3");
    await hands.press("Continue");
    await screen.ended();
    await shows(screen.messages.last(), "42");

    await hands.rewind("step 1, model");
    await screen.hasMessages(2);
    await appears(screen.node("tools, next"));
    await hasCount(screen.rows, 4);
    await hands.press("Step");
    await hasCount(screen.rows, 6);
    await screen.hasMessages(3);
    await picture("4");

    await hands.remove(2);
    await shows(editor.state.getByRole("dialog"), "go together", "calculator(", "42");
    const confirmation = editor.state.getByRole("button", { name: "Remove 2 Messages" });
    await isInView(confirmation);
    await picture("5-preview");
    await hands.confirm(confirmation);
    await screen.hasMessages(1);
    await shows(screen.messages, QUESTION);
    await picture("5");

    const thread = (await screen.snapshot.getByRole("button").first().getAttribute("title"))!.split("\n")[0];
    await editor.shortcut("removeBreakpoints");
    await hasCount(screen.node(/^model.*has a breakpoint/), 0);
    // A reload of the window takes ten seconds, and editor.test.ts has one.
    await editor.reset();
    await hands.openThread(thread);
    await hasCount(screen.rows, 7);
    await screen.hasMessages(1);
    await shows(screen.snapshot, thread.slice(-8), "Next model");
    await picture("6");
  });
});
