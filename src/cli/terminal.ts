/** Writes for a terminal, where a graph's text must stay text. */
import { asText } from "../protocol/visible-text";

export function print(text: string): void {
  process.stdout.write(`${asText(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(asText(text));
}
