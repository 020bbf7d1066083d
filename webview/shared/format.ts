/** Times, names and untrusted text as the screen writes them. */
import { replaceBase64, replaceReferences } from "../../src/protocol/embedded";
import { typedJsonText } from "../../src/protocol/typed-json";
import type { Json } from "../../src/protocol/values";

const CONTROL_PICTURES = 0x2400;
/** Enough to know base64 when a line starts on it. */
const LOOK_AHEAD = 2000;

/** Shows control characters, such as a terminal's escape, as their symbols. */
export function visible(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd";
  });
}

/** A node's name or path, with LangGraph's `__start__` and `__end__` as the diagram labels them. */
export function nodeLabel(path: string): string {
  return visible(path.replace(/(^|\/)__(start|end)__$/, "$1$2"));
}

/** Repeats, as of `Send`s, are counted: "work ×3, other". */
export function nodeList(paths: string[]): string {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
  return [...counts].map(([path, times]) => nodeLabel(path) + (times > 1 ? ` ×${times}` : "")).join(", ");
}

export function duration(ms: number): string {
  if (ms < 1) return "<1 ms";
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${(ms / 60_000).toFixed(1)} min`;
}

export function oneLine(value: Json, limit = 200): string {
  const whole = typeof value === "string" ? value : typedJsonText(value);
  const start = replaceReferences(whole.slice(0, limit + LOOK_AHEAD), ({ head }) => `${head}…`);
  const text = replaceBase64(start, (base64) => `${base64.slice(0, 16)}…`);
  const isCut = text.length > limit || (whole.length > limit + LOOK_AHEAD && !text.endsWith("…"));
  return visible(text.slice(0, limit).replace(/\s+/g, " ")) + (isCut ? "…" : "");
}

/** Generated ids are long, and those of checkpoints start alike. */
export function shortId(id: string): string {
  return /^[\da-f-]{32,36}$/.test(id) ? `…${id.slice(-8)}` : visible(id);
}
