/** The calls that run user code. Each has its own session, and so today's code, and may outlast the call that began it. */
import { stripVTControlCharacters } from "node:util";
import { counted } from "../protocol/counted";
import type { DebuggerEvent } from "../session/events";
import { indented } from "../session/digest/fit";
import { line } from "../session/inspect/story/wording";
import { Unattended } from "../session/unattended/unattended";
import { within } from "../session/within";
import { idText, type Answer } from "./answer";
import { mcpErrors } from "./errors";
import { inArguments, refusalOf } from "./refusals";
import type { Caller } from "./service";
import type { Workspace } from "./workspace";

export interface Subject {
  threadId?: string;
  /** If it changes the thread: that thread's graph, as `graphOf` names it. */
  changes?: string;
}

export type Outcome = Answer & { isError?: boolean; run?: Run };

const KEPT = { runs: 20, output: 1500, notices: 1500 };
const HEARTBEAT_MS = 5000;
const FASTEST_PROGRESS_MS = 100;
/** A client cancels a request that it has tired of too, and only its reason tells the two apart. */
const TIMED_OUT = /timed?[ -]?out|deadline/i;

export class Run {
  outcome?: Outcome;
  isCancelled = false;
  readonly ended: Promise<void>;
  private readonly turn: Unattended;
  private readonly began = performance.now();
  private readonly listeners = new Set<() => void>();
  private readonly texts = { output: "", notices: "" };
  private steps = 0;
  private doing = "loading the code";
  private isOpen = true;

  constructor(
    readonly id: string,
    readonly subject: Subject,
    private readonly workspace: Workspace,
    work: (turn: Unattended) => Promise<Answer>,
  ) {
    this.turn = new Unattended(workspace.options.link, (event) => this.follow(event));
    this.ended = this.carryOut(work);
  }

  /** The graph's process is ended, and the finished steps stay. */
  async cancel(): Promise<void> {
    this.isCancelled ||= !this.outcome;
    await this.close();
    await this.ended;
  }

  /** Its outcome, or how far it is when the caller has waited long enough. */
  async wait({ signal, progress }: Caller): Promise<Outcome> {
    let reportedAt = -Infinity;
    const report = (): void => {
      if (performance.now() - reportedAt < FASTEST_PROGRESS_MS) return;
      reportedAt = performance.now();
      progress(`${this.age}, ${line(this.workspace.hide(this.doing))}`);
    };
    const aborted = new Promise<void>((resolve) => {
      const onAbort = (): void => resolve(TIMED_OUT.test(String(signal.reason)) ? undefined : this.cancel());
      if (signal.aborted) onAbort();
      else signal.addEventListener("abort", onAbort);
    });
    const heartbeat = setInterval(report, HEARTBEAT_MS);
    this.listeners.add(report);
    if (!this.outcome) report();
    await within(this.workspace.options.waitMs, Promise.race([this.ended, aborted]));
    clearInterval(heartbeat);
    this.listeners.delete(report);
    return { ...(this.outcome ?? this.interim), run: this };
  }

  get interim(): Answer {
    const { id, subject } = this;
    this.learnCredentials();
    const thread = subject.threadId === undefined ? "" : ` on thread ${idText(subject.threadId)}`;
    return this.withTexts({
      lead: `Run ${id}${thread} is still running, after ${this.age}.`,
      data: `It is ${this.doing}.`,
      next: `check_run with runId "${id}" waits for its result, and with cancel: true ends it.`,
    });
  }

  private get age(): string {
    return `${Math.round((performance.now() - this.began) / 1000)} s and ${counted(this.steps, "step")}`;
  }

  private async carryOut(work: (turn: Unattended) => Promise<Answer>): Promise<void> {
    const { workspace, turn } = this;
    let outcome: Outcome;
    try {
      outcome = await work(turn);
    } catch (error) {
      outcome = this.isCancelled ? this.cancellation : { ...refusalOf(error, workspace.options.reword), isError: true };
    }
    // The thread is free again by the time that the client hears of it.
    await this.close().catch(() => {});
    this.outcome = this.withTexts(outcome);
  }

  private async close(): Promise<void> {
    try {
      if (this.isOpen) await this.turn.session.look(() => this.learnCredentials());
    } finally {
      this.isOpen = false;
      await this.turn.close();
    }
  }

  /** Those in the thread, which the program may have printed. */
  private learnCredentials(): void {
    const { session } = this.turn;
    if (this.isOpen && session.isLoaded) this.workspace.learnThread(session.focus.thread, session.target.project.cwd);
  }

  private get cancellation(): Answer {
    const { threadId, changes } = this.subject;
    const lead = `Run ${this.id} was cancelled after ${this.age}.`;
    if (!changes || this.steps === 0) return { lead };
    return {
      lead,
      next: `thread ${idText(threadId!)} has the finished steps. show_thread shows them, and continue_thread goes on.`,
    };
  }

  private withTexts(outcome: Outcome): Outcome {
    const { output, notices } = this.texts;
    const part = (title: string, text: string): string =>
      text.trim() && `${title}\n${indented(text, 1).replaceAll("\n      ", "\n  ")}`;
    const parts = [
      outcome.data,
      part("Notices of the debugger", inArguments(this.workspace.options.reword(notices))),
      part("The program printed", stripVTControlCharacters(output)),
    ];
    return { ...outcome, data: parts.filter(Boolean).join("\n\n") };
  }

  private follow({ name, body }: DebuggerEvent): void {
    if (name === "output") {
      const kind = body.category === "stdout" || body.category === "stderr" ? "output" : "notices";
      const text = this.texts[kind] + body.text;
      this.texts[kind] = text.length > KEPT[kind] ? `…${text.slice(-KEPT[kind])}` : text;
    }
    if (name === "langgraph/replayed") this.report(`replaying, with ${body.done} of ${body.total} threads done`);
    if (name !== "langgraph/checkpoint") return;
    if (body.nodes.length > 0) this.steps++;
    this.report(body.next.length > 0 ? `running ${line([...new Set(body.next)].join(", "))}` : "finishing");
  }

  private report(doing: string): void {
    this.doing = doing;
    for (const listener of this.listeners) listener();
  }
}

export class Runs {
  private readonly all: Run[] = [];
  private count = 0;

  constructor(private readonly workspace: Workspace) {}

  start(subject: Subject, work: (turn: Unattended) => Promise<Answer>): Run {
    const other = subject.changes && this.changing(subject.threadId, subject.changes)[0];
    if (other) throw mcpErrors.busy(other.id);
    const ended = this.all.filter(({ outcome }) => outcome);
    if (ended.length >= KEPT.runs) this.all.splice(this.all.indexOf(ended[0]!), 1);
    const run = new Run(`r${++this.count}`, subject, this.workspace, work);
    this.all.push(run);
    return run;
  }

  /** Those that are at work on a thread, of this id and graph if these are given. */
  changing(threadId?: string, graph?: string): Run[] {
    const fits = (wanted: string | undefined, own: string | undefined): boolean =>
      own !== undefined && own === (wanted ?? own);
    return this.all.filter(
      ({ outcome, subject }) => !outcome && fits(threadId, subject.threadId) && fits(graph, subject.changes),
    );
  }

  /** By its own id or its thread's. Without one, the newest. */
  named(id: string | undefined): Run {
    const run = this.all.findLast((each) => id === undefined || each.id === id || each.subject.threadId === id);
    if (run) return run;
    throw mcpErrors.unknownRun(
      id,
      this.all.map((each) => each.id),
    );
  }

  /** A client does not wait for the end of what it cancels, and its next call must find the thread free. */
  async cancellations(): Promise<void> {
    await Promise.all(this.all.filter(({ isCancelled }) => isCancelled).map(({ ended }) => ended));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.all.map((run) => run.cancel()));
  }
}
