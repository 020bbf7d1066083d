/** A page object for the graph panel and the state view. It finds things by role and name, as a screen reader does. */
import type { Locator } from "playwright-core";
import { expect } from "vitest";
import type { Editor } from "./editor";

/** Waits until the visible text of an element, with its white space collapsed, has each of the parts. */
export async function shows(locator: Locator, ...parts: (string | RegExp)[]) {
  const text = async () => (await locator.allInnerTexts()).join(" ").replace(/\s+/g, " ");
  for (const part of parts) await expect.poll(text).toMatch(part);
}

export async function hasCount(locator: Locator, count: number) {
  await expect.poll(() => locator.count()).toBe(count);
}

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

  /** Clicks a button of the graph panel, once it is enabled. */
  async press(name: string) {
    await this.editor.graph.getByRole("button", { name, exact: true, disabled: false }).click();
  }

  /** Clicks a button of the state view, and then an item of the menu that it opens. */
  async pressInState(name: string, item?: string) {
    const button = this.editor.state.getByRole("button", { name, exact: true, disabled: false });
    // A row shows its buttons once it has the pointer or the focus.
    await button.focus();
    await button.click();
    if (item) await this.editor.state.getByRole("menuitem", { name: item }).click();
  }

  async chooseOnNode(node: RegExp, item: string) {
    await this.node(node).click();
    await this.editor.graph.getByRole("menuitem", { name: item }).click();
  }

  async openTab(name: string) {
    await this.editor.state.getByRole("tab", { name }).click();
  }

  /** Fills the composer's boxes, named by the keys, and sends. */
  async send(fields: Record<string, string>, { straightThrough = true } = {}) {
    const composer = this.editor.graph.getByRole("region", { name: "Composer" });
    for (const [name, text] of Object.entries(fields))
      await composer.getByRole("textbox", { name, exact: true }).fill(text);
    // The toolkit updates `aria-checked` a frame after the click, which `setChecked` takes for a failure.
    const toggle = composer.getByRole("checkbox", { name: "Run straight through" });
    if ((await toggle.isChecked()) !== straightThrough) await toggle.click();
    await this.press("Send");
  }

  async say(text: string) {
    const before = await this.snapshot.innerText();
    await this.editor.graph.getByRole("tab", { name: "Text" }).click();
    await this.send({ Message: text });
    await this.ended(before);
  }

  /** Waits for the end of a run. With the snapshot's earlier text, an earlier end does not count. */
  async ended(before?: string) {
    await expect.poll(() => this.snapshot.innerText()).not.toBe(before);
    await shows(this.snapshot, "Next none");
    await this.status.locator(".codicon-pass").waitFor();
  }

  async edit(key: string, text: string) {
    await this.pressInState(`Edit ${key}`);
    await this.editor.state.getByRole("textbox", { name: `Value of ${key}` }).fill(text);
    await this.pressInState("Save");
  }
}
