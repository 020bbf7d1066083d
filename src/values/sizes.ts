/** Says how large a value is whose content tells a reader nothing. */
import { bytesIn } from "../protocol/embedded";
import type { Tagged, Value } from "../protocol/values";
import { isTagged } from "./forms";
import { fullLength } from "./long-texts";
import { shapeOf } from "./tables";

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
  const count = isEscaped(value) ? unescapedLength(value.value) : bytesIn(fullLength(value.value), value.value);
  return `(${count} ${count === 1 ? "byte" : "bytes"})`;
}

/** Its text is of no use unless it is whole. */
export function isEncoded(value: Value | undefined): boolean {
  return isTagged(value) && (value.$lg === "packed" || (isBytes(value) && isEscaped(value)));
}

function isBytes(value: Value): value is Tagged & { $lg: "bytes" | "bytearray" } {
  return isTagged(value) && (value.$lg === "bytes" || value.$lg === "bytearray");
}

/** JavaScript's are written as base64. Python's have escapes, unless their `meta` says otherwise. */
function isEscaped({ $lg, label, meta }: Tagged): boolean {
  return label === $lg && !meta;
}

function unescapedLength(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; count++) at += text[at] !== "\\" ? 1 : text[at + 1] === "x" ? 4 : 2;
  return count;
}
