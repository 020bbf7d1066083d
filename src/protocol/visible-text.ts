/** A graph's text, made fit for a terminal. */

/** Control characters, but for line ends and tabs, become visible. */
export function asText(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (character, at: number) =>
    character === "\r" && text[at + 1] === "\n" ? "" : `\\u${character.codePointAt(0)!.toString(16).padStart(4, "0")}`,
  );
}
