/** The times on records, which also give their order. */

let last = 0;
let second = { at: 0, text: "" };

/** ISO text with microseconds, and never the same twice: many steps may be written in one millisecond. */
export function timestamp(): string {
  const now = Date.now() * 1000;
  // A clock that was set back is followed.
  last = now > last || now < last - 1_000_000 ? now : last + 1;
  const at = Math.floor(last / 1_000_000);
  if (at !== second.at) second = { at, text: new Date(at * 1000).toISOString().slice(0, -4) };
  return `${second.text}${String(last % 1_000_000).padStart(6, "0")}Z`;
}
