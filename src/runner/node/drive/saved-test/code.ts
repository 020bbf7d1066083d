/** Pieces of TypeScript source, in which the user's text can be nothing but text. */
import type { Code } from "../../../../protocol/runner/methods";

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

export function braced(items: Code[]): Code {
  return items.length > 0 ? { open: "{ ", items, close: " }" } : "{}";
}

export function record(entries: [string, Code][]): Code {
  // Unless it is computed, `__proto__` sets the prototype.
  const keyOf = (key: string): string =>
    key === "__proto__" ? `["__proto__"]` : isIdentifier(key) ? key : quoted(key);
  return braced(entries.map(([key, value]) => around(`${keyOf(key)}: `, value)));
}
