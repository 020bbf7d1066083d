/** Words that may be random ids of another form than a UUID. By its look alone, such a word may be a digest or a code too. */

const FORMS = [
  // A nanoid, and Python's `token_urlsafe`.
  String.raw`(?<![\w-])(?=[a-z\d_-]{0,42}[A-Z])(?=[A-Z\d_-]{0,42}[a-z])(?:[\w-]{21,22}|[\w-]{32}|[\w-]{43})(?![\w-])`,
  // Python's temporary files.
  String.raw`\btmp\w{8}\b`,
  String.raw`(?<![A-Za-z\d])[A-Za-z\d]{6,64}(?![A-Za-z\d])`,
  // A shorter one only after a label, as in ORD-4711.
  String.raw`(?<=[A-Za-z][_-]|#)[A-Za-z\d]{4,5}(?![A-Za-z\d])`,
];
const WORD = new RegExp(`(${FORMS.join("|")})`, "g");
const BASE64 = /[A-Za-z\d+/]{200,}/g;
/** `Math.random().toString(36)` is about this long, and varies. */
const LOOSE_LENGTH = 9;
const FEWEST_CHANGES = 3;

/** One place of a text, on record and today. */
export interface WordChange {
  old: string;
  now: string;
  textBefore: string;
}

export const wordsIn = (text: string): string[] => text.replace(BASE64, " ").match(WORD) ?? [];

export const mapWords = (text: string, map: (word: string) => string): string => text.replace(WORD, map);

/** Undefined if the texts differ in more than such words. */
export function wordChangesIn(expected: string, actual: string): WordChange[] | undefined {
  if (expected === actual) return [];
  const [old, now] = [expected.split(WORD), actual.split(WORD)];
  // The words are at the odd places.
  if (old.length !== now.length || old.some((part, at) => at % 2 === 0 && part !== now[at])) return undefined;
  const changes = old.flatMap((word, at) =>
    word === now[at] ? [] : { old: word, now: now[at]!, textBefore: (old[at - 2] ?? "") + old[at - 1]! },
  );
  return changes.every(lookRandom) ? changes : undefined;
}

const isHex = (word: string): boolean => /^[\da-f]+$/i.test(word);

/** Whether one source of random ids could have made both. */
function lookRandom({ old, now }: WordChange): boolean {
  const slack = Math.min(old.length, now.length) >= LOOSE_LENGTH && !isHex(now) ? 2 : 0;
  const wasPlainWord = /^[A-Z]?[a-z]+$/.test(old) && !isHex(old) && isHex(now);
  return Math.abs(old.length - now.length) <= slack && !wasPlainWord && /\d|[a-z][A-Z]|^tmp/.test(`${old} ${now}`);
}

/** The start of a UUID as a part of a name, as in a deep agent's `session_1a2b3c4d` and `conversation_history/1a2b3c4d5e6f`. */
export function isPartOfName({ old, now, textBefore }: WordChange): boolean {
  return (
    /([a-z][_-]|history\/)$/.test(textBefore) &&
    [old, now].every((word) => /^[\da-f]{8,12}$/.test(word)) &&
    /[a-f]/.test(old + now) &&
    [...now].filter((character, at) => character !== old[at]).length >= FEWEST_CHANGES
  );
}
