/** Takes credentials out of a process's output, which comes in pieces that may end in the middle of one. */
import { HIDDEN } from "../../protocol/names";
import { replaceCredentialsIn } from "./rules";
import type { Replacements } from "./secrets";

/** So much of a credential's start gives nothing away, and ordinary output that ends like it must not wait. */
const HARMLESS_START = 3;

export class OutputFilter {
  /** The end of the output so far, where that may be the start of a credential. */
  private open = "";
  /** How much of `open` has been shown. */
  private shown = 0;

  constructor(
    private readonly secrets: Replacements,
    private readonly show: (text: string) => void,
  ) {}

  write(piece: string): void {
    const text = this.open + piece;
    this.pass(text, this.openFrom(text));
  }

  end(): void {
    this.pass(this.open, this.open.length);
  }

  private pass(text: string, openFrom: number): void {
    let result = "";
    let done = this.shown;
    let keptFrom = openFrom;
    this.secrets.replace(text, (label, at, found) => {
      if (at >= keptFrom) return found;
      result += text.slice(done, at) + label;
      done = at + found.length;
      keptFrom = Math.max(keptFrom, done);
      return found;
    });
    const end = Math.max(done, text.length - keptFrom > HARMLESS_START ? keptFrom : text.length);
    result += text.slice(done, end);
    this.open = text.slice(keptFrom);
    this.shown = end - keptFrom;
    if (result) this.show(replaceCredentialsIn(result, () => HIDDEN));
  }

  private openFrom(text: string): number {
    let from = text.length;
    for (const secret of this.secrets.texts) {
      let at = text.indexOf(secret[0]!, text.length - secret.length + 1);
      while (at >= 0 && at < from && !secret.startsWith(text.slice(at))) at = text.indexOf(secret[0]!, at + 1);
      if (at >= 0 && at < from) from = at;
    }
    return from;
  }
}
