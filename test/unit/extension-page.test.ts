/** The README that goes into the .vsix. */
import { marked } from "marked";
import { expect, test } from "vitest";
import { changelogPage, extensionPage } from "../../scripts/lib/extension-page.mjs";

const all = (html: string, pattern: RegExp) => [...html.matchAll(pattern)].map((match) => decodeURI(match[1]!));

test("every link of the extension's page leads to the web or to a place in the page, and no picture needs a file", () => {
  for (const page of [extensionPage(), changelogPage()]) {
    const html = marked.parse(page, { async: false });
    const places = all(html, /<a id="(.*?)"/g).map((id) => `#${id}`);
    const links = all(html, /(?:href|src)="(.*?)"/g);
    expect(links.filter((link) => !link.startsWith("https://") && !places.includes(link))).toEqual([]);
  }
  expect(extensionPage()).toContain("](#docs-walkthrough)");
});
