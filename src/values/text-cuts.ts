/** Where a long text is cut. The text itself decides, so a passage gets the same pieces wherever it stands. */
import { BULK_TEXT, TEXT_SEPARATORS } from "../protocol/limits";

/** After a data URL's head, or a line that introduces it. */
const SAMPLE = [256, 4352];

export function isBulk(text: string): boolean {
  return text.length > BULK_TEXT || !/[ \n,]/.test(text.slice(...SAMPLE));
}

/** The end of the piece that begins at `start`. It is at most `width` long, unless that would cut one of `secrets`. */
export function pieceEnd(text: string, start: number, width: number, secrets: readonly string[]): number {
  const from = start + width / 4;
  const window = text.slice(from, start + width);
  const separator = TEXT_SEPARATORS.find((each) => window.includes(each));
  let end = from + (separator ? bestSeparator(window, separator) : window.length);
  if (text.codePointAt(end - 1)! > 0xffff) end--;
  for (let before = 0; before !== end;) {
    before = end;
    for (const secret of secrets) {
      const lead = Math.max(start, end - secret.length + 1);
      const at = text.slice(lead, end + secret.length - 1).indexOf(secret);
      if (at >= 0) end = lead + at + secret.length;
    }
  }
  return end;
}

/** The one after the word or line that sorts last when read backwards. Windows that overlap mostly agree on it. */
function bestSeparator(window: string, separator: string): number {
  const stop = separator.charCodeAt(0);
  const unitAt = (at: number): number => (at < 0 || window.charCodeAt(at) === stop ? -1 : window.charCodeAt(at));
  let best = window.indexOf(separator);
  for (let at = best; (at = window.indexOf(separator, at + 1)) >= 0;) {
    let back = 1;
    while (unitAt(at - back) === unitAt(best - back) && unitAt(at - back) >= 0) back++;
    if (unitAt(at - back) >= unitAt(best - back)) best = at;
  }
  return best;
}

/** By halving, since comparing slices is many times quicker than a loop over characters. */
export function sharedStart(first: string, second: string): number {
  let [low, high] = [0, Math.min(first.length, second.length)];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (first.slice(low, middle) === second.slice(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
