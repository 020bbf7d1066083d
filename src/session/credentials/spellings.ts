/** The ways in which programs write a text into another. */

const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, "0");
const json = (text: string): string => JSON.stringify(text).slice(1, -1);
const asciiJson = (text: string): string => json(text).replace(/[^ -~]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`);
/** Python's `repr` and Node's `inspect` escape a single quote only where the text has both kinds. */
const repr = (text: string): string => json(text).replaceAll('\\"', '"');
const quotedRepr = (text: string): string => repr(text).replaceAll("'", "\\'");
const bytesRepr = (text: string): string =>
  repr(Buffer.from(text).toString("latin1")).replace(/[^ -~]/g, (byte) => `\\x${hex(byte.charCodeAt(0), 2)}`);

const ESCAPES = [(text: string) => text, json, asciiJson, repr, quotedRepr, bytesRepr];

/** Escaped up to twice, as in the `repr` of a response's JSON, or as a part of a URL. */
export function spellingsOf(text: string): Set<string> {
  const inForm = new URLSearchParams({ "": text }).toString().slice(1);
  const inUrl = [inForm, inForm.replaceAll("+", "%20")];
  const lenient = inUrl.map((form) => form.replace(/%(2[1789F]|7E)/g, decodeURIComponent));
  const forComponent = inUrl[1]!.replace(/%(2[1789]|7E)/g, decodeURIComponent);
  const escaped = ESCAPES.flatMap((first) => ESCAPES.map((second) => second(first(text))));
  return new Set([...escaped, ...inUrl, ...lenient, forComponent]);
}
