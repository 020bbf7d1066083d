/** Breaks the source of a saved test into lines, in any language. */
import type { Code } from "../../protocol/runner/methods";

const WIDTH = 100;

/** A statement starts with its own indentation. */
export function sourceOf(statements: Code[], step: string): string {
  const laidOut = (code: Code, indent: string): string => {
    if (typeof code === "string") return indent + code;
    const line = oneLine(code, WIDTH - indent.length - 1);
    if (line !== undefined || code.items.length === 0) return indent + (line ?? code.open + code.close);
    const own = indent + /^ */.exec(code.open)![0];
    const items = code.items.map((item) => `${laidOut(item, own + step)},\n`);
    return `${indent}${code.open.trimEnd()}\n${items.join("")}${own}${code.close.trimStart()}`;
  };
  return statements.map((statement) => `${laidOut(statement, "")}\n`).join("");
}

function oneLine(code: Code, room: number): string | undefined {
  if (typeof code === "string") return code.length <= room ? code : undefined;
  const parts: string[] = [];
  let left = room - code.open.length - code.close.length;
  for (const item of code.items) {
    const part = oneLine(item, left);
    if (part === undefined) return undefined;
    parts.push(part);
    left -= part.length + 2;
  }
  return left >= -2 ? code.open + parts.join(", ") + code.close : undefined;
}
