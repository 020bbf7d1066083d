/** A page object for the graph panel and the state view. It finds things by role and name, as a screen reader does. */
import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { appears, areStacked, click, hasCount, hasFocus, hasText, isInView, shows } from "./checks";
import type { Editor } from "./editor";

export class Screen {
  constructor(private readonly editor: Editor) {}

  get status(): Locator {
    return this.editor.graph.getByRole("status", { name: "Run status" });
  }

  get rows(): Locator {
    return this.editor.graph.getByRole("row");
  }

  get messages(): Locator {
    return this.editor.state.getByRole("article", { name: /message \d+$/ });
  }

  get snapshot(): Locator {
    return this.editor.state.getByLabel("Snapshot");
  }

  /** The open tab of the state view. */
  get content(): Locator {
    return this.editor.state.getByRole("tabpanel");
  }

  /** A node on the diagram, by its whole description, such as "tools, next, ran 1 time", or its start. */
  node(description: string | RegExp): Locator {
    return this.editor.graph
      .getByRole("group", { name: "Nodes" })
      .getByRole("button", { name: description, exact: true });
  }

  get composer(): Locator {
    return this.editor.graph.getByRole("region", { name: "Composer" });
  }

  box(name: string): Locator {
    return this.editor.graph.getByRole("textbox", { name, exact: true });
  }

  /** A button of the graph panel, once it is enabled. */
  button(name: string): Locator {
    return this.editor.graph.getByRole("button", { name, exact: true, disabled: false });
  }

  notice(name: string): Locator {
    return this.editor.graph.getByRole("region", { name, exact: true });
  }

  async hasMessages(count: number) {
    await hasCount(this.messages, count);
    await areStacked(this.messages);
  }

  async press(name: string) {
    await click(this.button(name));
  }

  /** Presses a button that the run waits for, which must be in view without scrolling. */
  async decide(name: string) {
    await appears(this.button(name).first());
    await isInView(this.button(name).first());
    await this.button(name).first().click();
  }

  /** Clicks a button of the state view, and then an item of the menu that it opens. */
  async pressInState(name: string, item?: string) {
    const button = this.editor.state.getByRole("button", { name, exact: true, disabled: false });
    // A row shows its buttons once it has the pointer.
    if (/^(Edit|More actions|Remove message|Breakpoint before) /.test(name)) await button.locator("../..").hover();
    await button.click();
    if (item) await this.editor.state.getByRole("menuitem", { name: item }).click();
  }

  async chooseOnNode(node: RegExp, item: string) {
    await click(this.node(node));
    await this.editor.graph.getByRole("menuitem", { name: item }).click();
  }

  async openTab(name: string) {
    await this.editor.state.getByRole("tab", { name }).click();
  }

  /** Clicks into a box of the graph panel and types. Nothing that the box offered may be left. */
  async write(name: string, text: string) {
    await click(this.box(name));
    await this.editor.page.keyboard.insertText(text);
    await hasText(this.box(name), text);
  }

  /** Types over the text of an editor that has just opened, and so has the focus. */
  async rewrite(box: Locator, text: string) {
    await hasFocus(box);
    await this.editor.retype(text);
  }

  /** Writes into the composer's boxes, named by the keys, and sends. */
  async send(fields: Record<string, string>, { straightThrough = true } = {}) {
    for (const [name, text] of Object.entries(fields)) await this.write(name, text);
    // The toolkit updates `aria-checked` a frame after the click, which `setChecked` takes for a failure.
    const toggle = this.composer.getByRole("checkbox", { name: "Run straight through" });
    if ((await toggle.isChecked()) !== straightThrough) await toggle.click();
    await this.press("Send");
  }

  async say(text: string) {
    const before = await this.snapshot.innerText();
    await this.send({ Message: text });
    await this.ended(before);
  }

  /** Waits for the end of a run. With the snapshot's earlier text, an earlier end does not count. */
  async ended(before?: string) {
    await expect.poll(() => this.snapshot.innerText()).not.toBe(before);
    await shows(this.snapshot, "Next none");
    await shows(this.status, "Finished");
  }

  async edit(key: string, text: string) {
    await this.pressInState(`Edit ${key}`);
    await this.rewrite(this.editor.state.getByRole("textbox", { name: `Value of ${key}` }), text);
    await this.pressInState("Save");
  }
}
