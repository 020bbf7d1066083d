/** Decides what a read of the terminal gets: a kept answer, the user's, or a refusal. */
import { setMaxListeners } from "node:events";
import type { Project } from "../../project/resolve";
import type { Prompt } from "../../protocol/client/prompts";
import type { UserError } from "../../protocol/errors";
import type { HostParams, HostResult } from "../../protocol/runner/host-methods";
import type { Secrets } from "../credentials/secrets";
import type { Prompts } from "../prompts";
import { Answers, type Code } from "./answers";
import { notices, refusals, terminalErrors, type Unanswered } from "./errors";
import { questionOf } from "./wording";

type Read = HostParams<"prompt">;
type Outcome = HostResult<"prompt">;

/** After so many questions of one task were cancelled in a row, the user is not asked its others. */
const MOST_CANCELS = 3;
/** Code that gets past so many refusals will never give up. */
const MOST_REFUSALS = 20;

class Tally {
  private readonly counts = new Map<string, number>();

  of(...key: unknown[]): number {
    return this.counts.get(JSON.stringify(key)) ?? 0;
  }

  set(count: number, ...key: unknown[]): number {
    this.counts.set(JSON.stringify(key), count);
    return count;
  }

  add(...key: unknown[]): number {
    return this.set(this.of(...key) + 1, ...key);
  }
}

/** A load or a run. Its questions end with it. */
export class Reader {
  readonly reads = new Tally();
  readonly cancels = new Tally();
  /** The first question that an `unasked-load` did not put. */
  postponed?: UserError;
  private readonly life = new AbortController();

  /** An `unasked-load` is one that the user is not waiting for, as after a save. */
  constructor(readonly kind: "load" | "unasked-load" | "run") {
    // Each of many parallel tasks may be waiting to ask.
    setMaxListeners(0, this.ended);
  }

  get ended(): AbortSignal {
    return this.life.signal;
  }

  end(): void {
    this.life.abort();
  }
}

export interface ReadingRunner {
  project: Project;
  code: Code;
  load: Reader;
  end(error: UserError): void;
}

export class Terminal {
  private readonly answers = new Answers();
  private readonly runs = new Map<number, Reader>();

  constructor(
    private readonly prompts: Prompts,
    private readonly secrets: Secrets,
    tell: (text: string) => void,
  ) {
    secrets.standIns.onStranger = (standIn) => tell(notices.lostSecret(standIn));
  }

  addRun(runId: number): Reader {
    const reader = new Reader("run");
    this.runs.set(runId, reader);
    reader.ended.addEventListener("abort", () => this.runs.delete(runId));
    return reader;
  }

  /** Gives the handler of one runner's reads. `givenUp` is for a read that the code no longer waits for. */
  serve(runner: ReadingRunner): (read: Read, givenUp: AbortSignal) => Promise<Outcome> {
    const unanswered = new Tally();
    return async (read, givenUp) => {
      const outcome = await this.answer(read, runner, givenUp);
      const task = [read.runId, read.taskId];
      if (outcome.text !== undefined) unanswered.set(0, task);
      else if (!givenUp.aborted && unanswered.add(task) >= MOST_REFUSALS)
        runner.end(terminalErrors.keepsAsking(outcome.refusal!, read.callers[0]));
      return outcome;
    };
  }

  /** A thread or a timer of the user's own may not know its run, which is then the newest. */
  private readerOf({ runId }: Read, { load }: ReadingRunner): Reader | undefined {
    if (!load.ended.aborted) return load;
    return runId === undefined ? [...this.runs.values()].at(-1) : this.runs.get(runId);
  }

  private async answer(read: Read, runner: ReadingRunner, givenUp: AbortSignal): Promise<Outcome> {
    const { prompts, secrets } = this;
    const reader = this.readerOf(read, runner);
    const worded = questionOf(read);
    const question = { ...worded, text: secrets.hide(secrets.inOutput.replace(worded.text)) };
    const isAtLoad = reader !== undefined && reader.kind !== "run";
    const about: Unanswered = { ...question, isAtLoad, envPlace: runner.project.envPlace };
    if (!reader) return { refusal: refusals.outsideRun(about), isWithdrawn: read.runId !== undefined };
    if (!prompts.isSupported) return { refusal: refusals.cannotAsk(about) };

    const place = runner.code.placeOf(worded.text, read.callers);
    const kept = question.secret || isAtLoad ? this.answers.at(place, runner.code) : [];
    const turn = reader.reads.of(read.callId, place);
    const give = (text: string): Outcome => {
      reader.reads.add(read.callId, place);
      return { text, secrets: secrets.forRunner() };
    };
    if (kept[turn] !== undefined) return give(kept[turn]);
    if (reader.kind === "unasked-load") {
      reader.postponed ??= terminalErrors.postponed(refusals.notNow(about), read.callers[0]);
      return { refusal: refusals.notNow(about) };
    }

    const cancelsBefore = reader.cancels.of();
    const gone = anyOf([reader.ended, givenUp]);
    return prompts
      .inTurn(async (): Promise<Outcome> => {
        if (kept[turn] !== undefined) return give(kept[turn]);
        // One Escape does for the parallel tasks that were waiting their turn too.
        const mayAsk = !gone.signal.aborted && reader.cancels.of() === cancelsBefore;
        const text = mayAsk ? await this.ask(question, read, reader, gone.signal) : undefined;
        if (gone.signal.aborted) return { refusal: refusals.outsideRun(about), isWithdrawn: true };
        if (text === undefined) return { refusal: refusals.noAnswer(about, prompts.whyUnanswered) };
        if (question.secret) secrets.addTyped(question.text, text);
        kept.push(text);
        return give(text);
      })
      .finally(gone.release);
  }

  /** A task that catches the refusal, or is retried, does not bring a cancelled question back. */
  private async ask(
    question: Omit<Prompt, "id">,
    { taskId, callers }: Read,
    { cancels }: Reader,
    gone: AbortSignal,
  ): Promise<string | undefined> {
    // What was printed last may be the code's own complaint about the refusal.
    const same = [taskId, callers[0], question.printed ? "" : question.text];
    if (cancels.of(same) > 0 || cancels.of(taskId) >= MOST_CANCELS) return undefined;
    const text = await this.prompts.ask(question, gone);
    if (text !== undefined) cancels.set(0, taskId);
    else if (!gone.aborted) for (const key of [[], [taskId], [same]]) cancels.add(...key);
    return text;
  }
}

/** `AbortSignal.any` of Node 20 may be collected while its listener still waits. */
function anyOf(signals: AbortSignal[]): { signal: AbortSignal; release(): void } {
  const joined = new AbortController();
  const abort = (): void => joined.abort();
  if (signals.some(({ aborted }) => aborted)) abort();
  for (const signal of signals) signal.addEventListener("abort", abort);
  return { signal: joined.signal, release: () => signals.forEach((one) => one.removeEventListener("abort", abort)) };
}
