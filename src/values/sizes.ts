/** Says how large a value is whose content tells a reader nothing. */
import type { Tagged, Value } from "../protocol/values";
import { isTagged } from "./forms";
import { shapeOf } from "./tables";

/** The tag of a text that a preview has in place of a value. */
export const SUMMARY = "summary";

/** Bytes, unless they are Python's and read as text. */
export function isBinary(value: Value): value is Tagged & { value: string } {
  if (!isBytes(value) || typeof value.value !== "string") return false;
  return !isEscaped(value) || value.value.includes("\\x");
}

/** Of an array, a table or bytes. */
export function sizeText(value: Value): string | undefined {
  if (!isTagged(value) || !value.label) return undefined;
  const shape = shapeOf(value);
  if (shape?.length) return [value.label, shape.join(" × "), value.cells].filter(Boolean).join(" ");
  if (!isBytes(value) || typeof value.value !== "string") return undefined;
  const count = isEscaped(value) ? unescapedLength(value.value) : Buffer.byteLength(value.value, "base64");
  return `(${count} ${count === 1 ? "byte" : "bytes"})`;
}

function isBytes(value: Value): value is Tagged {
  return isTagged(value) && (value.$lg === "bytes" || value.$lg === "bytearray");
}

/** Python's are written with escapes, and JavaScript's as base64. */
function isEscaped({ $lg, label }: Tagged): boolean {
  return label === $lg;
}

function unescapedLength(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; count++) at += text[at] !== "\\" ? 1 : text[at + 1] === "x" ? 4 : 2;
  return count;
}
