import { describe, expect, test } from "vitest";
import { renderMarkdown } from "../../../webview/shared/markdown";

/** The elements and the text that Preact is given. */
function rendered(markdown, openLink = () => {}) {
  const result = { elements: [], text: "" };
  (function walk(node) {
    if (Array.isArray(node)) node.forEach(walk);
    else if (typeof node === "string") result.text += node;
    else if (node) {
      result.elements.push(node);
      walk(node.props.children);
    }
  })(renderMarkdown(markdown, openLink));
  return { ...result, tags: result.elements.map((element) => element.type) };
}

describe("Markdown in a message", () => {
  test("is formatted", () => {
    const { tags, text } = rendered("**a** _b_ `c < d`\n\n1. e\n\n| f |\n|---|\n| g |\n\n```\nh & i\n```");
    expect(tags).toEqual(expect.arrayContaining(["strong", "em", "code", "ol", "li", "th", "td", "pre"]));
    expect(text).toBe("a b c < defgh & i");
  });

  test.each([
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    'before <a href="command:workbench.action.quit">this</a> after',
    "[run](command:workbench.action.quit)",
    "[run](javascript:alert(1))",
    "[open](file:///etc/hosts)",
    "[open](vscode://settings)",
    "<command:workbench.action.quit>",
    "![pixel](https://example.invalid/pixel.png)",
  ])("leaves %s as it was written", (markdown) => {
    const { tags, text } = rendered(markdown);
    expect(tags.filter((tag) => tag !== "p" && tag !== "span")).toEqual([]);
    expect(text).toBe(markdown);
  });

  test("hands a web link to the editor, and to nothing else", () => {
    const happened = [];
    const { elements } = rendered("[docs](https://example.invalid/a)", (url) => happened.push(url));
    const click = { preventDefault: () => happened.push("prevented"), stopPropagation: () => happened.push("stopped") };
    elements.find((element) => element.type === "a").props.onClick(click);
    expect(happened).toEqual(["prevented", "stopped", "https://example.invalid/a"]);
  });

  test("shows a terminal escape as a symbol", () => {
    expect(rendered("\u001b[31mred\u0007").text).toBe("␛[31mred␇");
  });

  test("survives nesting of any depth", () => {
    expect(rendered(`${">".repeat(15_000)} deep`).text).toContain("deep");
  });
});
