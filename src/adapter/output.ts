/** Passes the graph's output on, and drops what a flood of it would bury the client under. */
import type { DebuggerEvents } from "../session/events";

type Output = (category: DebuggerEvents["output"]["category"], text: string) => void;

const CHARACTERS_PER_SECOND = 1_000_000;

export function limited(output: Output): Output {
  let windowStart = 0;
  let room = 0;
  return (category, text) => {
    if (category === "console" || category === "important") return output(category, text);
    if (Date.now() - windowStart >= 1000) [windowStart, room] = [Date.now(), CHARACTERS_PER_SECOND];
    if (room < 0) return;
    output(category, text.slice(0, room));
    room -= text.length;
    if (room < 0)
      output("console", "\nThe graph writes more than 1 MB a second. The rest of this second is not shown.\n");
  };
}
