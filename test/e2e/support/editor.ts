/** A page object for the real VS Code that end-to-end tests share. It types where the focus is, and moves none. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { chromium, type Browser, type FrameLocator, type Locator, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, inject } from "vitest";
import { root } from "../../../scripts/lib/shell.mjs";
import { SHORTCUTS } from "../../../scripts/lib/test-editor.mjs";
import { DEFAULT_STORAGE } from "../../../src/protocol/names";
import { appears, click, disappears, hasFocus, isFocused, TIMEOUT_MS } from "./checks";
import type { PythonEnvironments } from "./python-environments";
import { transportTo } from "./transport";

const GRAPH_FRAME = 'iframe.webview.ready:not([src*="purpose="])';
/** So long after a quick input has closed, VS Code may still give the focus to a webview, which would close the next. */
const HANDOVER_MS = 300;
/** Reduced motion leaves the workbench's progress bars and fading scrollbars, whose frames are dear with no GPU. */
const STILL =
  ".progress-bit, .codicon::before, .codicon, .scrollbar { animation: none !important; transition: none !important }";
const SIZES = { usual: { width: 1440, height: 900 }, small: { width: 1280, height: 720 } };

export class Editor {
  page!: Page;
  private browser!: Browser;
  private handover?: Promise<void>;

  constructor(private readonly addresses = inject("editor")) {}

  /** A scratch copy of examples/. */
  get workspace(): string {
    return this.addresses.workspace;
  }

  /** The graph panel's document. */
  get graph(): FrameLocator {
    return this.page.frameLocator(GRAPH_FRAME).frameLocator("#active-frame");
  }

  /** The state view's document. */
  get state(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready[src*="purpose=webviewView"]').frameLocator("#active-frame");
  }

  /** Takes over the open window, or opens one. With a `query`, it always opens one of its own. */
  async connect(query?: Record<string, string>) {
    this.browser = await chromium.connectOverCDP(await transportTo(this.addresses.browserUrl), { timeout: 120_000 });
    const context = this.browser.contexts()[0];
    context.setDefaultTimeout(TIMEOUT_MS);
    const open = context.pages().find((page) => page.url().startsWith(this.addresses.url));
    if (open && !query) await this.adopt(open);
    else await this.openWindow(query);
  }

  async disconnect() {
    await this.browser.close();
  }

  async closeWindow() {
    await this.page.goto("about:blank");
    await this.page.close();
    await this.disconnect();
  }

  /** Reloads the window, which ends the extension host and starts a new one. */
  async restart() {
    const hasPanel = (await this.page.locator(GRAPH_FRAME).count()) > 0;
    await Promise.all([this.page.waitForEvent("domcontentloaded"), this.shortcut("reloadWindow")]);
    await this.started();
    // The panel has the focus again, and VS Code passes no key on from a webview that is still loading.
    if (hasPanel) await appears(this.graph.getByRole("button", { name: "Run Again" }));
  }

  private async openWindow(query: Record<string, string> = {}) {
    await this.adopt(await this.browser.contexts()[0].newPage());
    await this.page.goto(`${this.addresses.url}/?${new URLSearchParams({ folder: this.workspace, ...query })}`, {
      waitUntil: "commit",
    });
    await this.started();
  }

  private async started() {
    // Until then the workbench takes no keys, and the palette lacks the extensions' commands.
    const isUp = () =>
      ["didStartWorkbench", "didLoadExtensions"].every(
        (mark) => performance.getEntriesByName(`code/${mark}`).length > 0,
      );
    await this.page.waitForFunction(isUp, undefined, { timeout: 120_000 });
    await this.page.addStyleTag({ content: STILL });
    await appears(this.page.locator('.activitybar a[aria-label^="LangGraph"]'));
  }

  private async adopt(page: Page) {
    this.page = page;
    await this.resize("usual");
  }

  async resize(size: keyof typeof SIZES) {
    await this.page.setViewportSize(SIZES[size]);
  }

  /** Runs a command by its title in the palette, such as "LangGraph: Run Graph". */
  async command(title: string) {
    await this.handover;
    await this.page.keyboard.press("F1");
    await this.typeInQuickInput(title);
    await this.accept(title);
    this.handover = delay(HANDOVER_MS);
  }

  /** Much faster than the palette, for a command that is not what is being tested. */
  async shortcut(name: keyof typeof SHORTCUTS) {
    await this.page.keyboard.press(SHORTCUTS[name].key);
  }

  async typeInQuickInput(text: string, prompt = "") {
    await hasFocus(this.page.locator(".quick-input-widget", { hasText: prompt }).locator(".quick-input-box input"));
    await this.page.keyboard.insertText(text);
  }

  /** Goes down the open quick pick to a row, and presses Enter. */
  private async accept(text: string) {
    const rows = this.page.locator(".quick-input-list .monaco-list-row");
    // The list is filtered a moment after the typing, and then marks what matches.
    await appears(rows.filter({ hasText: text, has: this.page.locator(".highlight"), visible: true }).first());
    await this.pressUntil("ArrowDown", rows.and(this.page.locator(".focused")).filter({ hasText: text }));
    await this.page.keyboard.press("Enter");
  }

  /** Presses a key as often as it takes for something to be there, as one does with Tab or an arrow. */
  async pressUntil(key: string, goal: Locator, isReached = async () => (await goal.count()) > 0) {
    for (let presses = 0; !(await isReached()); presses++) {
      expect(presses, `${key} does not lead to ${goal}`).toBeLessThan(80);
      await this.page.keyboard.press(key);
    }
  }

  async moveFocusTo(target: Locator, key = "Tab") {
    await this.pressUntil(key, target, () => isFocused(target));
  }

  /** Replaces all the text of the box that has the focus. */
  async retype(text: string) {
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  quickPickRow(text: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: text, visible: true }).first();
  }

  /** Chooses from the open quick pick. */
  async pick(text: string | RegExp) {
    await click(this.quickPickRow(text));
    this.handover = delay(HANDOVER_MS);
  }

  /** Answers the input box whose title or prompt has `prompt`. */
  async answer(prompt: string, text: string) {
    await this.typeInQuickInput(text, prompt);
    await this.page.keyboard.press("Enter");
    this.handover = delay(HANDOVER_MS);
  }

  /** Answers a save or open dialog, which in a browser is a quick input. Resolves with the file's text. */
  async chooseFile(title: string, name: string): Promise<string> {
    const file = path.join(this.workspace, name);
    const input = this.page.locator(".quick-input-widget", { hasText: title }).locator(".quick-input-box input");
    // The dialog writes its own path into the box once it has listed the folder.
    await expect.poll(() => input.inputValue()).toContain(this.workspace);
    await appears(this.quickPickRow(".."));
    await hasFocus(input);
    await this.retype(file);
    // VS Code's own dialog ignores Enter while it looks the path up.
    await expect.poll(async () => (await input.isVisible()) && (await input.press("Enter"), true)).toBe(false);
    this.handover = delay(HANDOVER_MS);
    await expect.poll(() => existsSync(file) && readFileSync(file).length > 0).toBe(true);
    return readFileSync(file, "utf8");
  }

  /** Clicks a button of a modal dialog or a notification. */
  async choose(button: string) {
    const places = this.page.locator(".monaco-dialog-box, .notification-toast");
    await click(places.getByRole("button", { name: button, exact: true }).first());
    this.handover = delay(HANDOVER_MS);
  }

  /** Opens a workspace file in a text editor. */
  async openFile(file: string, line = 1) {
    await this.handover;
    const followsWebview = await this.page.evaluate(() => document.activeElement?.tagName === "IFRAME");
    await this.page.keyboard.press("ControlOrMeta+p");
    await this.typeInQuickInput(`${path.resolve(this.workspace, file)}:${line}`);
    await appears(this.quickPickRow(path.basename(file)).and(this.page.locator(":only-child")));
    await this.page.keyboard.press("Enter");
    const text = this.page.locator(`.monaco-editor[data-uri$="${path.basename(file)}"]:visible`);
    await appears(text.first());
    if (followsWebview) await delay(HANDOVER_MS);
    const focused = text.and(this.page.locator(".focused"));
    if (!(await focused.isVisible())) await this.shortcut("focusEditor");
    await appears(focused);
  }

  writeFile(file: string, text: string) {
    const target = path.join(this.workspace, file);
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, text);
  }

  readFile(file: string): string {
    return readFileSync(path.join(this.workspace, file), "utf8");
  }

  /** Gives the Python examples the virtual environment that their README asks for. */
  installPython(folder = "python", kind: keyof PythonEnvironments = "warm") {
    const environment = path.join(this.workspace, folder, ".venv");
    mkdirSync(path.dirname(environment), { recursive: true });
    // An editor that was kept open has the link of an earlier run.
    rmSync(environment, { force: true });
    symlinkSync(inject("pythonEnvironments")[kind], environment, "junction");
  }

  /** Copies a file of test/e2e/graphs into the workspace, and runs it. */
  async runFixture(file: string) {
    this.writeFile(file, readFileSync(new URL(`../graphs/${file}`, import.meta.url), "utf8"));
    await this.runGraph(file);
  }

  /** Runs the graph of a workspace file, and waits until it has loaded. */
  async runGraph(file: string, choice?: string | RegExp) {
    await this.openFile(file);
    await this.shortcut("runGraph");
    if (choice) await this.pick(choice);
    await appears(this.graph.locator("svg g.node").first());
    await appears(this.graph.getByRole("region", { name: "Composer" }));
  }

  /** Stops debugging and closes every editor, for the next test. */
  async reset() {
    await this.resize("usual");
    await this.page.keyboard.press("Escape");
    // A notification covers the composer's Send button.
    if ((await this.page.locator(".notification-toast").count()) > 0) await this.shortcut("clearNotifications");
    const toolbar = this.page.locator(".debug-toolbar");
    if (await toolbar.isVisible()) {
      await toolbar.locator(".codicon-debug-stop, .codicon-debug-disconnect").first().click();
      await disappears(toolbar);
    }
    if ((await this.page.locator(".tabs-container .tab").count()) > 0) await this.shortcut("closeEditors");
    const discard = this.page.locator(".monaco-dialog-box").getByRole("button", { name: "Don't Save" });
    await expect
      .poll(async () => {
        if (await discard.isVisible()) await discard.click();
        return this.page.locator(".tabs-container .tab").count();
      })
      .toBe(0);
  }

  /** The threads view starts a process for each store whenever it lists them all. */
  removeStores() {
    for (const folder of ["", ...readdirSync(this.workspace)]) {
      const store = path.join(this.workspace, folder, DEFAULT_STORAGE);
      if (existsSync(store)) rmSync(store, { recursive: true, maxRetries: 10 });
    }
  }

  /** Writes .scratch/screenshots/NAME.png. No test reads one, so they are taken only on request. */
  async screenshot(name: string, isWanted = Boolean(process.env.E2E_SCREENSHOTS)) {
    if (!isWanted) return;
    await this.page.screenshot({ path: path.join(root, ".scratch", "screenshots", `${name}.png`) });
  }
}

/** The shared editor, for one test file, which leaves no store. A test leaves no editor open, and a screenshot if it fails. */
export function useEditor(): Editor {
  const editor = new Editor();
  beforeAll(() => editor.connect());
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-")}`, true);
    await editor.reset();
  });
  afterAll(async () => {
    editor.removeStores();
    await editor.disconnect();
  });
  return editor;
}
