/** The manual has no dead link, and no page or picture that nothing leads to. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { marked, type Token } from "marked";
import { expect, test } from "vitest";
import { slugOf } from "../../scripts/lib/extension-page.mjs";

const docs = readdirSync("docs", { recursive: true, encoding: "utf8" })
  .map((file) => `docs/${file.replaceAll("\\", "/")}`)
  .filter((file) => posix.extname(file));
const pages = ["README.md", "CHANGELOG.md", "examples/README.md", ...docs.filter((file) => file.endsWith(".md"))];

function tokensOf(page: string): Token[] {
  const tokens: Token[] = [];
  void marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => void tokens.push(token));
  return tokens;
}

const tokens = new Map(pages.map((page) => [page, tokensOf(page)]));
const anchorsOf = (page: string) =>
  (tokens.get(page) ?? []).flatMap((token) => (token.type === "heading" ? [slugOf(token.text)] : []));

const links = pages.flatMap((page) =>
  tokens.get(page)!.flatMap((token) => {
    if ((token.type !== "link" && token.type !== "image") || /^\w+:/.test(token.href)) return [];
    const [file, anchor] = decodeURI(token.href).split("#");
    return [{ page, href: token.href, target: file ? posix.join(posix.dirname(page), file) : page, anchor }];
  }),
);

test("every relative link leads to a file, and to a heading in it", () => {
  const dead = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(dead.map(({ page, href }) => `${page}: ${href}`)).toEqual([]);
});

test("another page links to each file in docs", () => {
  expect(docs.filter((file) => !links.some(({ page, target }) => target === file && page !== file))).toEqual([]);
});
