/** Markdown as elements, built from tokens: no HTML is parsed, no image is loaded, and only web links are links. */
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { h, type ComponentChild } from "preact";
import { visible } from "./format";

/** Deeper quotes and lists are shown as they were written. */
const MAX_DEPTH = 20;

export function renderMarkdown(text: string, openLink: (url: string) => void): ComponentChild[] {
  function link(url: string, label: ComponentChild): ComponentChild {
    const open = (event: Event): void => {
      event.preventDefault();
      // VS Code opens any link whose click reaches the page.
      event.stopPropagation();
      openLink(url);
    };
    return (
      <a href={url} title={url} onClick={open}>
        {label}
      </a>
    );
  }

  function all(tokens: Token[], depth: number): ComponentChild[] {
    return tokens.map((token) => (depth > MAX_DEPTH ? token.raw : one(token as MarkedToken, depth + 1)));
  }

  function row(tag: string, cells: Tokens.TableCell[], depth: number): ComponentChild {
    return <tr>{cells.map((cell) => h(tag, null, all(cell.tokens, depth)))}</tr>;
  }

  function one(token: MarkedToken, depth: number): ComponentChild {
    switch (token.type) {
      case "space":
        return null;
      case "paragraph":
        return <p>{all(token.tokens, depth)}</p>;
      case "heading":
        return <p class="heading">{all(token.tokens, depth)}</p>;
      case "strong":
      case "em":
      case "del":
      case "blockquote":
        return h(token.type, null, all(token.tokens, depth));
      case "br":
      case "hr":
        return h(token.type, null);
      case "code":
        return <pre>{token.text}</pre>;
      case "codespan":
        return <code>{token.text}</code>;
      case "list":
        return token.ordered ? (
          <ol start={Number(token.start)}>{all(token.items, depth)}</ol>
        ) : (
          <ul>{all(token.items, depth)}</ul>
        );
      case "list_item":
        return <li>{all(token.tokens, depth)}</li>;
      case "table":
        return (
          <table>
            <thead>{row("th", token.header, depth)}</thead>
            <tbody>{token.rows.map((cells) => row("td", cells, depth))}</tbody>
          </table>
        );
      case "link":
        return /^https?:\/\//i.test(token.href) ? link(token.href, all(token.tokens, depth)) : token.raw;
      case "text":
        return token.tokens ? all(token.tokens, depth) : token.text;
      case "escape":
        return token.text;
      case "html":
      case "def":
        return <span class="verbatim">{token.raw}</span>;
      default:
        return token.raw;
    }
  }

  const source = visible(text);
  try {
    return all(Lexer.lex(source, { gfm: true, breaks: true }), 0);
  } catch {
    // The lexer recurses, and thousands of nested quotes exhaust the stack.
    return [source];
  }
}
