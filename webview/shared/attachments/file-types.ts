/** What kind of file some data is, and the words for it. */

/** Each with its extension, and how its base64 starts. */
const KNOWN: [mimeType: string, extension: string, signature?: RegExp][] = [
  ["image/png", "png", /^iVBORw0KGg/],
  ["image/jpeg", "jpg", /^[/_]9j[/_]/],
  ["image/gif", "gif", /^R0lGOD/],
  ["image/webp", "webp", /^UklGR.{6}XRUJQ/],
  ["image/svg+xml", "svg", /^PHN2Zy/],
  ["application/pdf", "pdf", /^JVBERi/],
  ["audio/wav", "wav", /^UklGR.{6}XQVZF/],
  ["audio/mpeg", "mp3", /^SUQz/],
  ["audio/ogg", "ogg", /^T2dnU/],
  ["video/mp4", "mp4"],
  ["text/plain", "txt"],
  ["text/markdown", "md"],
  ["text/csv", "csv"],
  ["application/json", "json"],
];

export function typeBySignature(base64: string): string | undefined {
  return KNOWN.find(([, , signature]) => signature?.test(base64))?.[0];
}

/** `declared` may be a bare format, such as `wav`. */
export function mimeTypeOf(declared: string | undefined, base64: string, name?: string): string | undefined {
  if (declared && /^[\w.+-]+\/[\w.+-]+$/.test(declared)) return declared.toLowerCase();
  const format = (declared || name?.split(".").at(-1))?.toLowerCase().replace("jpeg", "jpg");
  return typeBySignature(base64) ?? KNOWN.find(([, extension]) => extension === format)?.[0];
}

/** VS Code chooses a viewer by the extension. */
export function fileNameOf(name: string, mimeType = ""): string {
  const ending = /\.([a-z]\w{0,7})$/i.exec(name)?.[1]?.toLowerCase().replace("jpeg", "jpg");
  const known = KNOWN.find(([type]) => type === mimeType)?.[1];
  // Source code is often sent as plain text.
  if (ending && (!known || ending === known || mimeType === "text/plain")) return name;
  return `${name}.${known ?? /\/(\w{1,8})$/.exec(mimeType)?.[1] ?? "bin"}`;
}

export function canOpenInEditor(mimeType = ""): boolean {
  return /^(image|audio|video|text)\/|json$|xml$/.test(mimeType);
}
