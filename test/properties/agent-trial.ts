/** Debugs one random program to its end, then again from one of its checkpoints, and compares both with a plain run. */
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { HistoryEntry } from "../../src/protocol/client/history";
import type { State } from "../../src/protocol/client/views";
import type { Json } from "../../src/protocol/values";
import { scratchFolder, type Client } from "../support/dap";
import { kept } from "../support/kept";
import type { RecordedRequest } from "../support/model-server";
import { gistOf, isCaller, recordOf, without, type RunRecord } from "./agent-records";
import { INPUT, type PlainRun, type Subject } from "./agent-subjects";
import type { Visit } from "./agent-programs";

const MOST_STOPS = 1000;
const QUIET_MS = 2000;
const MISTAKE = /^(unknown-|conflicting-|caught-|goto-)/;

interface Action {
  name: string;
  args: { text: string; verdict: string };
}

/** As fixtures/random-agents/plain.* answer. */
export function answerTo(question: Json): Json {
  if (typeof question === "string") return "yes";
  const { actionRequests, action_requests } = question as unknown as Record<string, Action[] | undefined>;
  const decisionOn = ({ name, args }: Action): Json => {
    if (args.verdict !== "edit") return { type: args.verdict };
    const edited = { name, args: { ...args, text: `${args.text} edited` } };
    return { type: "edit", [actionRequests ? "editedAction" : "edited_action"]: edited };
  };
  return { decisions: (actionRequests ?? action_requests)!.map(decisionOn) };
}

/** How many notes and requests there were at some moment. */
type Mark = [notes: number, requests: number];

export class AgentTrial {
  readonly transcript: string[] = [];
  readonly differences: string[] = [];
  private readonly storage = scratchFolder();
  private readonly expected: RunRecord;
  /** At the first stop at each checkpoint. */
  private readonly stops = new Map<string, { mark: Mark; hasAsked: boolean }>();
  private client!: Client;
  private reason = "";
  /** A run has failed beside other tasks. How far those get, and which error is first, differs between plain runs too. */
  private hasRaced = false;

  constructor(
    private readonly subject: Subject,
    private readonly requests: () => RecordedRequest[],
    private readonly plain: PlainRun & { requests: RecordedRequest[] },
    private readonly visit: Visit,
  ) {
    this.expected = recordOf(plain.notes, plain.requests);
  }

  async run(): Promise<void> {
    const { way, steps } = this.visit;
    this.transcript.push(`first by ${way}`);
    await this.launch({ input: INPUT, stopOnEntry: way !== "continue" });
    let mayRepeat = false;
    const isResumed = way !== "continue" && way !== "stepIn";
    if (isResumed) {
      const nodeCalls = this.expected.calls.filter((call) => call.startsWith("node"));
      await this.goOn("stepIn", steps % nodeCalls.length);
      // Closing the debugger cuts short what runs beside the stop.
      mayRepeat = way === "reopen" && (await this.isBesideOthers((await this.client.state()).checkpointId!));
      if (!this.hasEnded) await this.giveUpTheRun(way);
    }
    await this.goOn(way === "stepIn" ? way : "continue");
    await this.compare("the first run", [0, 0], this.expected.calls, {
      isResumed,
      mayRepeat,
    });
    if (!this.hasRaced && this.differences.length === 0) await this.runFromThePast();
    const { findings } = await this.client.request("langgraph/findings");
    // Some middleware together make a request that the provider refuses, which is rightly found.
    const isRefused = this.plain.requests.some(({ status }) => status === 400);
    for (const { kind, message } of findings)
      if (MISTAKE.test(kind) && !(isRefused && kind === "caught-error"))
        this.differences.push(`a correct program has the finding ${kind}: ${message}`);
    await this.replay();
  }

  /** The thread has had its reloads, edits and rewinds by now. */
  private async replay(): Promise<void> {
    const { threadId } = await this.client.state();
    const calls = () => [
      this.requests().length,
      this.subject.notes().filter((note) => note.startsWith('["tool"')).length,
    ];
    let before = calls();
    // In LangGraph.js an agent may run on beside a task that has failed, as it does in a plain run.
    while (this.hasRaced && !isDeepStrictEqual(await delay(QUIET_MS).then(calls), before)) before = calls();
    const { threads } = await this.client.request("langgraph/replay", {
      threads: [threadId, await kept(this.storage, this.subject.attributes.cwd!)],
    });
    for (const { outcome, file, difference, problem } of threads)
      if (outcome !== "same")
        this.differences.push(`${file ? "its kept file" : "it"} does not replay: ${difference?.message ?? problem}`);
    if (!isDeepStrictEqual(calls(), before)) this.differences.push("the replay has made a call");
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async runFromThePast(): Promise<void> {
    const history = await this.client.history();
    const checkpoint = history.at(this.visit.checkpoint % history.length)!;
    const [earlier, mark] = this.lastStopBefore(checkpoint, history);
    const done = this.recordBetween([0, 0], mark).calls;
    const mayOmit = earlier !== checkpoint || (await this.isBesideOthers(checkpoint.id));
    if (this.visit.reopens) await this.reopen();
    this.transcript.push(`rewind to ${checkpoint.graphPath} step ${checkpoint.step}, before ${checkpoint.next}`);
    this.reason = await this.client.go("langgraph/rewind", { checkpointId: checkpoint.id });
    const start = this.mark();
    await this.goOn(this.visit.wayFromThePast);
    await this.compare("the run from the past", start, without(this.expected.calls, done), {
      isResumed: true,
      mayOmit,
    });
  }

  /** The newest one that comes before the checkpoint's step whatever the timing. */
  private lastStopBefore(checkpoint: HistoryEntry, history: HistoryEntry[]): [HistoryEntry | undefined, Mark] {
    for (let one: HistoryEntry | undefined = checkpoint; one;) {
      const stop = this.stops.get(one.id);
      // A question is asked by the step itself, which comes before only what follows that step.
      const { namespace, step } = one;
      const isWithinStep = [checkpoint, ...this.outersOf(checkpoint.id, history)].some(
        (each) => each.namespace === namespace && each.step === step,
      );
      if (stop && !(stop.hasAsked && isWithinStep)) return [one, stop.mark];
      const beforeId: string | undefined = one.parentId ?? one.outerId;
      one = history.find(({ id }) => id === beforeId);
    }
    return [undefined, [0, 0]];
  }

  private outersOf(checkpointId: string | undefined, history: HistoryEntry[]): HistoryEntry[] {
    const outerId = history.find(({ id }) => id === checkpointId)?.outerId;
    return outerId ? [history.find(({ id }) => id === outerId)!, ...this.outersOf(outerId, history)] : [];
  }

  private async isBesideOthers(checkpointId: string | undefined): Promise<boolean> {
    return this.outersOf(checkpointId, await this.client.history()).some(({ next }) => next.length > 1);
  }

  private async compare(
    run: string,
    start: Mark,
    due: string[],
    { isResumed = false, mayRepeat = false, mayOmit = false },
  ): Promise<void> {
    const state = await this.client.state();
    const error = state.error && { name: state.error.name, message: state.error.message };
    const isParallel = state.next.length > 1 || (await this.isBesideOthers(state.checkpointId!));
    this.hasRaced = Boolean(error && error.name !== "DebuggerError" && this.plain.error && isParallel);
    if (this.hasRaced) return;
    const report = (what: string, debugged: string[], plain: string[]) => {
      for (const text of debugged) this.differences.push(`${run} has ${what} ${gistOf(text, plain)}`);
      for (const text of plain) this.differences.push(`${run} lacks ${what} ${gistOf(text, debugged)}`);
    };
    const match = (what: string, debugged: unknown, plain: unknown) => {
      if (!isDeepStrictEqual(debugged, plain))
        report(what, [String(JSON.stringify(debugged))], [String(JSON.stringify(plain))]);
    };

    match("the error", error, this.plain.error);
    const { calls, result } = this.recordBetween(start, this.mark());
    const counted = (all: string[]) => all.filter((call) => !isResumed || !isCaller(call, this.expected.calls));
    const extra = without(counted(calls), due).filter(
      (call) => !(due.includes(call) && (mayRepeat || this.isAskedAnew(call))),
    );
    report("the call", extra, mayOmit ? [] : without(counted(due), calls));
    if (error || this.plain.error) return;
    // From the last checkpoint there is nothing to invoke.
    if (result !== undefined || calls.length > 0) match("the result", result, this.expected.result);
    match("the conversation", textsIn(state.values), textsIn(this.expected.result));
  }

  /** It is a node's call, and the user was told that this node starts again to ask its question. */
  private isAskedAnew(call: string): boolean {
    const node = /^node (?:\S*\|)?(\S+)/.exec(call)?.[1];
    return node !== undefined && this.client.output("console").includes(`${node} had asked a question`);
  }

  private async launch(attributes: object): Promise<void> {
    this.client = this.subject.start();
    this.reason = (
      await this.client.launch({
        ...this.subject.attributes,
        storage: this.storage,

        ...attributes,
      })
    ).reason;
  }

  private async giveUpTheRun(way: Visit["way"]): Promise<unknown> {
    if (way === "reopen") return this.reopen();
    if (way === "reload") return this.client.go("langgraph/reload", {});
    return this.client.go("langgraph/edit", { values: { messages: await this.client.messages() } });
  }

  private async reopen(): Promise<void> {
    this.transcript.push("reopen");
    const { threadId } = await this.client.state();
    await this.client.close();
    await this.launch({ threadId });
  }

  private get hasEnded(): boolean {
    return this.reason === "end" || this.reason === "exception";
  }

  private async goOn(move: "continue" | "stepIn", mostMoves = Infinity): Promise<void> {
    for (let moves = 0; ; moves++) {
      const { cursorId, description } = await this.client.request("langgraph/status");
      this.transcript.push(`${this.reason}: ${description}`);
      if (!this.stops.has(cursorId!) && !this.hasEnded)
        this.stops.set(cursorId!, { mark: this.mark(), hasAsked: this.reason === "interrupt" });
      if (this.hasEnded || moves >= mostMoves) return;
      if (moves > MOST_STOPS) throw new Error("The run does not end.");
      const { interrupts }: Pick<State, "interrupts"> =
        this.reason === "interrupt" ? await this.client.request("langgraph/overview", {}) : { interrupts: [] };
      const answers = Object.fromEntries(interrupts.map(({ id, value }) => [id, answerTo(value)]));
      this.reason = await (interrupts.length > 0
        ? this.client.go("langgraph/resumeAll", { answers })
        : this.client.go(move));
    }
  }

  private mark(): Mark {
    return [this.subject.notes().length, this.requests().length];
  }

  private recordBetween(from: Mark, to: Mark): RunRecord {
    return recordOf(this.subject.notes().slice(from[0], to[0]), this.requests().slice(from[1], to[1]));
  }
}

/** The marks and tasks in each message, which are the same in every form that a message is written in. */
function textsIn(values: unknown): unknown[] {
  const { messages } = values as { messages: { content: unknown }[] };
  return messages.map((message) => JSON.stringify(message.content).match(/\[a\d+#\d+\]|a\d+\.\d[\w.]+/g));
}
