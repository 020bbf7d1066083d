/** Passes the command's own standard input on to code that reads the terminal, a line for each question. */
import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import { isatty } from "node:tty";
import type { Prompt } from "../protocol/client/prompts";
import type { DebuggerEvent } from "../session/events";
import type { Prompts } from "../session/prompts";
import { warn } from "./terminal";

export class StandardInput {
  /** Opened at the first question, so that a graph which asks none leaves the input to the next command. */
  private reader?: Interface;
  private readonly lines: string[] = [];
  private hasEnded = false;
  private open?: Prompt;
  private readonly isTerminal = isatty(0);

  constructor(private readonly prompts: Prompts) {
    prompts.isSupported = true;
    prompts.whyUnanswered = "standard input has ended";
  }

  follow({ name, body }: DebuggerEvent): void {
    if (name === "langgraph/promptWithdrawn") this.finish();
    if (name !== "langgraph/prompt") return;
    this.open = body;
    // A flag's `-` may have read it all.
    this.hasEnded ||= !this.reader && process.stdin.readableEnded;
    if (this.lines.length === 0 && !this.hasEnded) this.reader ??= this.read(body.secret);
    // Only now, when a secret is no longer echoed.
    if (!body.printed) warn(body.text);
    this.reply();
  }

  close(): void {
    this.reader?.off("close", this.ended).close();
    this.reader = undefined;
  }

  /** For a secret, readline takes the terminal's echo over, and echoes into nothing. */
  private read(isSecret: boolean): Interface {
    const output = new Writable({ write: (_chunk, _encoding, done) => done() });
    const terminal = isSecret && this.isTerminal;
    return createInterface({ input: process.stdin, output, terminal, crlfDelay: Infinity })
      .on("line", (line) => {
        this.lines.push(line);
        this.reader?.pause();
        this.reply();
      })
      .on("close", this.ended)
      .on("SIGINT", () => {
        this.close();
        process.kill(process.pid, "SIGINT");
      });
  }

  private readonly ended = (): void => {
    this.hasEnded = true;
    this.reply();
  };

  private reply(): void {
    const { open } = this;
    if (!open) return;
    const line = this.lines.shift();
    if (line === undefined && !this.hasEnded) return void this.reader?.resume();
    this.finish(line !== undefined && this.isTerminal && !open.secret);
    this.prompts.reply(open.id, line);
  }

  private finish(wasEchoed = false): void {
    this.open = undefined;
    if (!wasEchoed) warn("\n");
    // The next question may differ in its echo. A pipe's reader stays, with the rest of what it has read.
    if (this.isTerminal) this.close();
  }
}
