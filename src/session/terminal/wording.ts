/** What a read of the terminal asks, in words. */
import { stripVTControlCharacters } from "node:util";
import type { Prompt } from "../../protocol/client/prompts";
import type { HostParams } from "../../protocol/runner/host-methods";
import { asksForSecret } from "../credentials/rules";

/** Libraries print a prompt and then read with none, and so do people. */
export function questionOf({ text, printed, masked }: HostParams<"prompt">): Omit<Prompt, "id"> {
  const own = stripVTControlCharacters(text);
  const lines = linesUpToCursor(printed);
  const lastLine = lines.findLast((line) => line.trim()) ?? "";
  const isPrinted = !own.trim() && lastLine !== "";
  const whole = isPrinted ? lastLine + (lines.at(-1) === lastLine ? own : "") : own;
  const secret = masked || asksForSecret(/[\p{L}\d]/u.test(own) ? own : lastLine);
  return { text: whole, secret, ...(isPrinted && { printed: true }) };
}

/** A library may print a hint below its prompt, and move the cursor back up. */
function linesUpToCursor(printed: string): string[] {
  const lines = printed.split("\n");
  const below = Number(lines.at(-1)!.match(/\p{Cc}\[(\d+)A/u)?.[1] ?? 0);
  return stripVTControlCharacters(lines.slice(0, lines.length - below).join("\n")).split(/[\r\n]/);
}
