/**
 * The README as the Extensions view can show it. That view follows only web addresses and links within its page, and loads
 * pictures only from the web. So until the manifest has a `repository`, the manual goes below the README, and a picture gives
 * way to the text drawing of the same name.
 */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./shell.mjs";

const FENCED = /(^ *```[\s\S]*?^ *```$)/m;
const LINK = /(!?)\[([^\]]+)\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g;
const HEADING = /^(#+) (.*)$/gm;

const read = (file) => readFileSync(path.join(root, file), "utf8").replaceAll("\r\n", "\n");
const targetOf = (file, link) => (link ? path.posix.join(path.posix.dirname(file), link) : file);

/** As GitHub makes it. */
export const slugOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

const idOf = (file, slug) => [file.replace(/\.md$/, "").replaceAll("/", "-"), slug].filter(Boolean).join("--");

function outsideCode(text, change) {
  return text
    .split(FENCED)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join("");
}

function pictureOf(file, description) {
  const drawing = file.replace(/\.\w+$/, ".txt");
  return existsSync(path.join(root, drawing)) ? `\`\`\`text\n${read(drawing)}\`\`\`` : `_${description}_`;
}

/** A link to anything but `pages` becomes its text. */
function withLinksAmong(pages, file, text) {
  return text.replace(LINK, (_whole, isPicture, words, link, slug) => {
    const target = targetOf(file, link);
    if (isPicture) return pictureOf(target, words);
    return pages.includes(target) ? `[${words}](#${idOf(target, slug)})` : words;
  });
}

export function extensionPage() {
  // A set's loop also visits what is added to it meanwhile.
  const found = new Set(["README.md"]);
  for (const file of found) {
    const linked = [...read(file).matchAll(LINK)].map((match) => targetOf(file, match[3]));
    for (const target of linked)
      if (/^docs\/.*\.md$/.test(target) && existsSync(path.join(root, target))) found.add(target);
  }
  const pages = [...found];
  const sectionOf = (file) =>
    outsideCode(read(file), (text) => {
      const anchored = text.replace(
        HEADING,
        (_whole, marks, words) => `${marks} <a id="${idOf(file, marks === "#" ? "" : slugOf(words))}"></a>${words}`,
      );
      return withLinksAmong(pages, file, anchored);
    });
  return pages.map(sectionOf).join("\n");
}

/** It has a tab of its own, from which no link reaches the manual. */
export function changelogPage() {
  return outsideCode(read("CHANGELOG.md"), (text) => withLinksAmong([], "CHANGELOG.md", text));
}
