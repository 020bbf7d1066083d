/** Base64 inside a text, and the short reference that stands for it wherever values are shown. */
import type { Json } from "./values";

/** A view of many values cuts a longer text, and a longer list. */
export const SHOWN_TEXT_LENGTH = 20_000;
export const SHOWN_ITEMS = 200;
/** The last item, or the last key, where a view has no room for the rest. */
export const MORE = "…";

/** Enough for a file's signature. */
const HEAD = 16;
/** Without a data URL around it, a shorter run may be an id or a path. */
const SHORTEST_BARE = 600;
const START = new RegExp(`(?<=;base64,)[\\w+/-]{${HEAD * 3}}|(?<![\\w+/-])[\\w+/-]{${SHORTEST_BARE}}`, "g");
const END = /[^\w+/=-]/g;
const REFERENCE = new RegExp(`([\\w+/-]{${HEAD}})…\\[(\\d+) bytes #([\\w-]+)\\]`, "g");

/** Either the data is at hand, or `langgraph/embedded` has it under `id`. */
export type Embedded = { head: string; bytes: number } & ({ base64: string } | { id: string });

/** Of base64 that is so long, and has this end. */
export function bytesIn(length: number, end: string): number {
  const padding = end.endsWith("==") ? 2 : Number(end.endsWith("="));
  return Math.floor(((length - padding) * 3) / 4);
}

export function embedded(base64: string): Embedded {
  return { head: base64.slice(0, HEAD), bytes: bytesIn(base64.length, base64), base64 };
}

/** With `bytes`, the start of the data is enough. */
export function referenceTo(base64: string, id: string, bytes = bytesIn(base64.length, base64)): string {
  return `${base64.slice(0, HEAD)}…[${bytes} bytes #${id}]`;
}

/** `before` is the end of the text that leads up to it, which may be the start of a data URL. */
type Replace<Found> = (found: Found, before: string) => string;

const leadOf = (text: string, at: number): string => text.slice(Math.max(0, at - 120), at);

export function replaceBase64(text: string, replace: Replace<string>): string {
  let [result, done, from] = ["", 0, 0];
  for (;;) {
    // `replace` may use these expressions too. One that matched the whole run would exhaust the stack.
    START.lastIndex = from;
    const start = START.exec(text);
    if (!start) return result + text.slice(done);
    END.lastIndex = start.index;
    from = END.exec(text)?.index ?? text.length;
    const before = leadOf(text, start.index);
    if (!before.endsWith(";base64,") && ![/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(start[0]))) continue;
    result += text.slice(done, start.index) + replace(text.slice(start.index, from), before);
    done = from;
  }
}

export function replaceReferences(text: string, replace: Replace<Embedded & { id: string }>): string {
  if (!text.includes(" bytes #")) return text;
  return text.replace(REFERENCE, (_, head: string, bytes: string, id: string, at: number) =>
    replace({ head, bytes: Number(bytes), id }, leadOf(text, at)),
  );
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Python's `bytes` are shown with escapes, as in `\x89PNG`. Nothing for any other text. */
export function base64OfEscapes(text: string): string | undefined {
  if ((text.slice(0, 2000).match(/\\x[\da-f]{2}/g)?.length ?? 0) < 8 || /[^ -~]/.test(text)) return undefined;
  return btoa(
    text.replace(/\\(?:x([\da-f]{2})|(.))/g, (_, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    ),
  );
}

export function mapStrings<Shown extends Json>(json: Shown, map: (text: string) => string): Shown {
  if (typeof json === "string") return map(json) as Shown;
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => mapStrings(item, map)) as Shown;
  return Object.fromEntries(Object.entries(json).map(([key, member]) => [key, mapStrings(member, map)])) as Shown;
}

/** Of an abbreviated value: whether it has lost more than the base64 that references stand for. */
export function isCut(json: Json): boolean {
  if (typeof json === "string") return json.length > SHOWN_TEXT_LENGTH || json === MORE;
  if (typeof json !== "object" || json === null) return false;
  return (Array.isArray(json) && json.length >= SHOWN_ITEMS) || Object.values(json).some(isCut);
}
