/** The last lines that an application has printed. They have its address, or why it did not start. */
import { stripVTControlCharacters } from "node:util";

const KEPT_LINES = 12;
const KEPT_CHARACTERS = 4000;
const SETTLE_MS = 100;

export class OutputTail {
  private written = "";
  private timer?: NodeJS.Timeout;

  constructor(private readonly changed: () => void) {}

  get text(): string {
    const lines = stripVTControlCharacters(this.written).trimEnd().split(/\r?\n/);
    // A progress bar writes over its line.
    const shown = lines.map((line) => line.slice(line.lastIndexOf("\r") + 1));
    return shown.slice(-KEPT_LINES).join("\n").replace(/^\n+/, "");
  }

  add(output: string): void {
    this.written = (this.written + output).slice(-KEPT_CHARACTERS);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.changed();
    }, SETTLE_MS);
  }

  clear(): void {
    this.written = "";
  }
}
