/** Notebooks for the tests, which are written as Markdown, and a page object for the notebook editor. */
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { appears } from "./checks";
import type { Editor } from "./editor";

/** Joins files of test/e2e/notebooks. Each Python block becomes a code cell, with `$NAME` taken from `values`. */
export function notebookOf(parts: string[], values: Record<string, string> = {}): string {
  const cells = parts
    .flatMap((part) =>
      readFileSync(new URL(`../notebooks/${part}.md`, import.meta.url), "utf8")
        .replace(/\$([A-Z_]+)/g, (_, name: string) => values[name]!)
        .split(/^```(?:python)?$/m)
        .map((text, index) => ({ source: text.trim(), isCode: index % 2 === 1 })),
    )
    .filter(({ source }) => source !== "")
    .map(({ source, isCode }) => ({
      cell_type: isCode ? "code" : "markdown",
      metadata: {},
      source: source.split(/(?<=\n)/),
      ...(isCode && { execution_count: null, outputs: [] }),
    }));
  const metadata = { language_info: { name: "python" } };
  return JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 }, null, 1);
}

export class Notebook {
  constructor(private readonly editor: Editor) {}

  /** The one that is in view. */
  get root(): Locator {
    return this.editor.page.locator(".notebookOverlay").filter({ visible: true });
  }

  get runButton(): Locator {
    return this.root.locator(".notebook-toolbar-container").getByRole("button", { name: "Run Graph" });
  }

  line(text: string): Locator {
    return this.root.locator(".view-line", { hasText: text });
  }

  async open(file: string) {
    const { page, workspace } = this.editor;
    await page.keyboard.press("ControlOrMeta+p");
    await this.editor.typeInQuickInput(path.resolve(workspace, file));
    await appears(this.editor.quickPickRow(path.basename(file)).and(page.locator(":only-child")));
    await page.keyboard.press("Enter");
    await appears(this.root.locator(".view-line").or(page.locator(".monaco-editor-pane-placeholder")).first());
  }

  /** The text of the line that has a decoration, such as that of the caret or of a stop. */
  lineWith(decoration: string): Promise<string | undefined> {
    return this.root.evaluate((root, selector) => {
      const top = root.querySelector(selector)?.getBoundingClientRect().top;
      const lines = [...root.querySelectorAll(".view-line")];
      const line = lines.find((each) => top !== undefined && Math.abs(each.getBoundingClientRect().top - top) < 4);
      return line?.textContent?.replaceAll("\u00a0", " ").trim();
    }, decoration);
  }
}
