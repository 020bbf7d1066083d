/** Labels in Mermaid's syntax, so that every name draws as it is. */
const CONTROL_PICTURES = 0x2400;
const REPLACEMENT_CHARACTER = 0xfffd;

/** Punctuation stays where neither Mermaid nor its Markdown gives it a meaning, so that pasted text can be read. */
const PLAIN = [
  /[\p{L}\p{N} ?,']/u,
  /(?<=[\p{L}\p{N}])[-_/](?=[\p{L}\p{N}])/u,
  /(?<=[\p{L}\p{N}\]])(?<!\bwww)\.(?=[\p{L}\p{N}])/u,
  /(?<=[\p{L}\p{N}]):(?= )/u,
  /(?<=[\p{L}\p{N}])\[[\p{L}\p{N}]+(?:_[\p{L}\p{N}]+)*\](?=\.|$)/u,
];
const PIECE = new RegExp(`${PLAIN.map(({ source }) => source).join("|")}|(.)`, "gsu");

export function quoted(text: string): string {
  const entity = (special: string): string => `#${drawable(special.codePointAt(0)!)};`;
  return `"${text.replace(PIECE, (piece, special?: string) => (special ? entity(special) : piece)) || " "}"`;
}

/** Mermaid drops what XML forbids, so that two names could look alike. Such a character is drawn as a symbol. */
function drawable(code: number): number {
  if (code < 0x20) return CONTROL_PICTURES + code;
  return /[\p{Cc}\p{Noncharacter_Code_Point}]/u.test(String.fromCodePoint(code)) ? REPLACEMENT_CHARACTER : code;
}
