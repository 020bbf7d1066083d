/** The times on records, which also give their order. */

let last = 0;

/** ISO text with microseconds, and never the same twice: many steps may be written in one millisecond. */
export function timestamp(): string {
  const now = Date.now() * 1000;
  // A clock that was set back is followed.
  last = now > last || now < last - 1_000_000 ? now : last + 1;
  return new Date(Math.floor(last / 1000)).toISOString().replace("Z", `${String(last % 1000).padStart(3, "0")}Z`);
}
