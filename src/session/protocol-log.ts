/**
 * The log that the `trace` setting asks for: which messages passed between the processes, and when. It is never handed
 * a message, only numbers and the protocol's own words, so no value, path or credential can reach it.
 */
import { randomBytes } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { version } from "../../package.json";
import type { CodeState, Status, StopCause, StopReason } from "../protocol/client/status";
import { messageOf, UserError } from "../protocol/errors";
import type { RunnerEvent } from "../protocol/runner/events";
import { sessionErrors } from "./errors";

type Word = StopReason | StopCause | Status["phase"] | CodeState | RunnerEvent["kind"] | "node" | "python";
export type Facts = Record<string, number | boolean | Word | Word[] | undefined>;
export type Route = "client > adapter" | "adapter > client" | "adapter > runner" | "runner > adapter";

/** A client sends these before the launch that asks for the log. */
const EARLY_LINES = 200;

export class ProtocolLog {
  private descriptor?: number;
  private early? = [
    `langgraph-debugger ${version}, Node ${process.version}, ${process.platform} ${process.arch}, ${new Date().toISOString()}\n`,
  ] as string[];
  private readonly since = performance.now();

  get isOpen(): boolean {
    return this.descriptor !== undefined;
  }

  /** With `true`, in a new temporary file. A file that is there is added to. Gives its path, unless it was open before. */
  open(where: boolean | string, cwd = "."): string | undefined {
    if (this.isOpen) return undefined;
    const lines = this.early ?? [];
    if (!where) return void (this.early = undefined);
    const isNew = where === true;
    const file = isNew
      ? join(tmpdir(), `langgraph-debugger-${randomBytes(4).toString("hex")}.log`)
      : resolve(cwd, where);
    try {
      this.descriptor = openSync(file, isNew ? "wx" : "a");
    } catch (error) {
      throw sessionErrors.noTrace(messageOf(error));
    }
    this.write(lines.join(""));
    return file;
  }

  /** `name` is from one of the protocol's tables, never from a message. */
  note(route: Route, name: string, facts: Facts = {}): void {
    if (!this.isOpen && (this.early?.length ?? EARLY_LINES) >= EARLY_LINES) return;
    const told = Object.entries(facts).map(([key, fact]) => (fact === undefined ? "" : ` ${key}=${String(fact)}`));
    const seconds = ((performance.now() - this.since) / 1000).toFixed(3);
    const line = `${seconds.padStart(9)}  ${route}  ${name}${told.join("")}\n`;
    if (this.isOpen) this.write(line);
    else this.early?.push(line);
  }

  /** Notes how a request ends. Of a failure it has the code, as the message may quote anything. */
  noteAnswer(route: Route, name: string, facts: Facts, answer: Promise<unknown>): void {
    answer.then(
      () => this.note(route, `${name}: done`, facts),
      (error: unknown) => this.noteFailure(route, `${name}: failed`, facts, error),
    );
  }

  noteFailure(route: Route, name: string, facts: Facts, error: unknown): void {
    this.note(route, `${name} (${error instanceof UserError ? error.code : "internal"})`, facts);
  }

  private close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = this.early = undefined;
  }

  /** At once, so that it is there after a crash. A full disk ends the log and not the session. */
  private write(text: string): void {
    try {
      writeSync(this.descriptor!, text);
    } catch {
      this.close();
    }
  }
}
