/** A page object for the real VS Code that end-to-end tests share. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { chromium, type Browser, type FrameLocator, type Locator, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, inject } from "vitest";
import { root } from "../../../scripts/lib/shell.mjs";

const THEMES = {
  dark: ["Dark Modern", "vs-dark"],
  light: ["Light Modern", "vs"],
  "high-contrast": ["Dark High Contrast", "hc-black"],
} as const;

export class Editor {
  page!: Page;
  private browser!: Browser;

  constructor(private readonly addresses = inject("editor")) {}

  /** A scratch copy of examples/. */
  get workspace(): string {
    return this.addresses.workspace;
  }

  /** The graph panel's document. */
  get graph(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready:not([src*="purpose="])').frameLocator("#active-frame");
  }

  /** The state view's document. */
  get state(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready[src*="purpose=webviewView"]').frameLocator("#active-frame");
  }

  /** Takes over the open window, or opens one. With a `query`, it always opens one of its own. */
  async connect(query?: Record<string, string>) {
    this.browser = await chromium.connectOverCDP(this.addresses.browserUrl, { timeout: 120_000 });
    const context = this.browser.contexts()[0];
    context.setDefaultTimeout(Number(process.env.E2E_TIMEOUT_MS ?? 45_000));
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
    await Promise.all([this.page.waitForEvent("domcontentloaded"), this.command("Developer: Reload Window")]);
    await this.started();
  }

  private async openWindow(query: Record<string, string> = {}) {
    await this.adopt(await this.browser.contexts()[0].newPage());
    await this.page.goto(`${this.addresses.url}/?${new URLSearchParams({ folder: this.workspace, ...query })}`, {
      waitUntil: "commit",
    });
    await this.started();
  }

  private async started() {
    await this.page.locator('.activitybar a[aria-label^="LangGraph"]').waitFor({ timeout: 120_000 });
  }

  private async adopt(page: Page) {
    this.page = page;
    await page.setViewportSize({ width: 1440, height: 900 });
  }

  /** Runs a command by its title in the palette, such as "LangGraph: Run Graph". */
  async command(title: string) {
    const input = await this.openPalette();
    await input.fill(`>${title}`);
    await this.quickPickRow(title).click();
  }

  private async openPalette(): Promise<Locator> {
    // A key pressed in a webview reaches the workbench late, or not at all while the webview loads.
    await this.page.evaluate(
      () => document.activeElement instanceof HTMLIFrameElement && document.activeElement.blur(),
    );
    const input = this.page.locator(".quick-input-box input");
    // A window that has only just opened does not listen for keys yet.
    await expect.poll(() => this.page.keyboard.press("F1").then(() => input.isVisible())).toBe(true);
    return input;
  }

  quickPickRow(text: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: text, visible: true }).first();
  }

  /** Chooses from the open quick pick. */
  async pick(text: string | RegExp) {
    await this.quickPickRow(text).click();
  }

  /** Answers the input box whose title or prompt has `prompt`. */
  async answer(prompt: string, text: string) {
    const input = this.page.locator(".quick-input-widget", { hasText: prompt }).locator(".quick-input-box input");
    await input.fill(text);
    await input.press("Enter");
  }

  /** Answers a save or open dialog, which in a browser is a quick input. Resolves with the file's text. */
  async chooseFile(title: string, name: string): Promise<string> {
    const file = path.join(this.workspace, name);
    const input = this.page.locator(".quick-input-widget", { hasText: title }).locator(".quick-input-box input");
    // The dialog writes its own path into the box once it has listed the folder.
    await expect.poll(() => input.inputValue()).toContain(this.workspace);
    await this.quickPickRow("..").waitFor();
    await input.fill(file);
    await expect.poll(async () => (await input.isVisible()) && (await input.press("Enter"), true)).toBe(false);
    await expect.poll(() => existsSync(file) && readFileSync(file).length > 0).toBe(true);
    return readFileSync(file, "utf8");
  }

  /** Clicks a button of a modal dialog or a notification. */
  async choose(button: string) {
    const places = this.page.locator(".monaco-dialog-box, .notification-toast");
    await places.getByRole("button", { name: button, exact: true }).first().click();
  }

  /** Opens a workspace file in a text editor. */
  async openFile(file: string, line = 1) {
    const input = await this.openPalette();
    await input.fill(`${path.resolve(this.workspace, file)}:${line}`);
    await this.pick(path.basename(file));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${path.basename(file)}"]`).waitFor();
  }

  writeFile(file: string, text: string) {
    const target = path.join(this.workspace, file);
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, text);
  }

  /** Runs the graph of a workspace file through the palette, and waits until it has loaded. */
  async runGraph(file: string, choice?: string | RegExp) {
    await this.openFile(file);
    await this.command("LangGraph: Run Graph");
    if (choice) await this.pick(choice);
    await this.graph.locator("svg g.node").first().waitFor();
  }

  /** Stops debugging and closes every editor, for the next test. */
  async reset() {
    await this.page.keyboard.press("Escape");
    // A notification covers the composer's Send button.
    if ((await this.page.locator(".notification-toast").count()) > 0) await this.command("Clear All Notifications");
    const toolbar = this.page.locator(".debug-toolbar");
    if (await toolbar.isVisible()) {
      await toolbar.locator(".codicon-debug-stop, .codicon-debug-disconnect").first().click();
      await toolbar.waitFor({ state: "hidden" });
    }
    if ((await this.page.locator(".tabs-container .tab").count()) > 0)
      await this.command("View: Close All Editor Groups");
    await expect.poll(() => this.page.locator(".tabs-container .tab").count()).toBe(0);
  }

  async setTheme(theme: keyof typeof THEMES) {
    const [name, className] = THEMES[theme];
    await this.command("Preferences: Color Theme");
    await this.page.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Writes .scratch/screenshots/NAME.png, at 1440 by 900. */
  async screenshot(name: string) {
    await this.page.screenshot({ path: path.join(root, ".scratch", "screenshots", `${name}.png`) });
  }
}

/** The shared editor, for one test file. A test that fails leaves a screenshot, and each leaves no editor open. */
export function useEditor(): Editor {
  const editor = new Editor();
  beforeAll(() => editor.connect());
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-")}`);
    await editor.reset();
  });
  afterAll(() => editor.disconnect());
  return editor;
}
