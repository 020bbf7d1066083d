/** A blob's column holds its text, or the bytes of a text that is nothing but base64, as the pieces of an image are. */

const START_OF_BASE64 = /^"[\dA-Za-z+/]{200}/;

export function columnOf(text: string): string | Uint8Array {
  if (!START_OF_BASE64.test(text)) return text;
  const bytes = Buffer.from(text.slice(1, -1), "base64");
  return blobText(bytes) === text ? bytes : text;
}

export function blobText(column: string | Uint8Array): string {
  if (typeof column === "string") return column;
  return `"${Buffer.from(column.buffer, column.byteOffset, column.byteLength).toString("base64")}"`;
}
