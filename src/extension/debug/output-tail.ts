/** The last lines that an application has printed. They have its address, or why it did not start. */
import { stripVTControlCharacters } from "node:util";

const KEPT_LINES = 80;
const KEPT_CHARACTERS = 10_000;
const SETTLE_MS = 100;

export class OutputTail {
  private written = "";
  /** What the debugger has said last. */
  private told = "";
  private timer?: NodeJS.Timeout;

  constructor(private readonly changed: () => void) {}

  /** After a success, the debugger says why no graph may have been called. After a failure that would hide the error. */
  text(exitCode: number | undefined): string {
    const lines = stripVTControlCharacters(exitCode === 0 ? `${this.written}\n${this.told}` : this.written)
      .trimEnd()
      .split(/\r?\n/);
    // A progress bar writes over its line.
    const shown = lines.map((line) => line.slice(line.lastIndexOf("\r") + 1));
    return shown.slice(-KEPT_LINES).join("\n").replace(/^\n+/, "");
  }

  add({ category, output }: { category?: string; output: string }): void {
    if (category === "stdout" || category === "stderr") this.written = (this.written + output).slice(-KEPT_CHARACTERS);
    else this.told = output;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.changed();
    }, SETTLE_MS);
  }

  clear(): void {
    this.written = "";
  }
}
