/** Lays out TypeScript source, in which the user's text can be nothing but text. */

/** Ready text, or a list in brackets that takes one line if it fits and a line for each item if not. */
export type Code = string | { open: string; items: Code[]; close: string };

const WIDTH = 100;
/** Besides what is invisible: Vitest and Vite look for their directives in the whole file, strings included. */
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|@(?=vitest|jest|module-tag|vite-)|(?<=source(?:Mapping)?URL)=/gu;

export function quoted(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(UNSAFE, (found) => found.split("").map(escape).join(""));
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** To follow an expression. */
export function member(name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${quoted(name)}]`;
}

export function around(before: string, code: Code, after = ""): Code {
  if (typeof code === "string") return before + code + after;
  return { open: before + code.open, items: code.items, close: code.close + after };
}

export function list(items: Code[]): Code {
  return { open: "[", items, close: "]" };
}

export function record(entries: [string, Code][]): Code {
  // Unless it is computed, `__proto__` sets the prototype.
  const keyOf = (key: string): string =>
    key === "__proto__" ? `["__proto__"]` : isIdentifier(key) ? key : quoted(key);
  return { open: "{", items: entries.map(([key, value]) => around(`${keyOf(key)}: `, value)), close: "}" };
}

export function laidOut(code: Code, indent = ""): string {
  const line = oneLine(code, WIDTH - indent.length - 1);
  if (line !== undefined) return indent + line;
  if (typeof code === "string") return indent + code;
  if (code.items.length === 0) return indent + code.open + code.close;
  const items = code.items.map((item) => `${laidOut(item, `${indent}  `)},\n`);
  return `${indent}${code.open}\n${items.join("")}${indent}${code.close}`;
}

function oneLine(code: Code, room: number): string | undefined {
  if (typeof code === "string") return code.length <= room ? code : undefined;
  const { open, items, close } = code;
  if (items.length === 0) return oneLine(open + close, room);
  const space = open.endsWith("{") ? " " : "";
  const parts: string[] = [];
  let left = room - open.length - close.length;
  for (const item of items) {
    const part = oneLine(item, left - 2 * space.length);
    if (part === undefined) return undefined;
    parts.push(part);
    left -= part.length + 2;
  }
  return open + space + parts.join(", ") + space + close;
}
