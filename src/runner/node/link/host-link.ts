/** One run's line to the host: it gathers events into reports, and sends no blob twice. */
import { namesCall } from "../../../protocol/breakpoints";
import type { CallGate, CallVerdict } from "../../../protocol/runner/call-gate";
import type { Gate, HostMethod, HostParams, HostResult, Report, TaskGate } from "../../../protocol/runner/host-methods";
import type { Holds, RunnerParams } from "../../../protocol/runner/methods";
import type { RunnerEvent } from "../../../protocol/runner/events";
import type { StoreAnswer, StoreRead } from "../../../protocol/runner/recorded-store";
import type { Blobs, Hash } from "../../../protocol/values";
import { Snapshots } from "../values/snapshots";
import { HeldTime, hookTimeouts } from "./held-time";
import { HoldList } from "./holds";
import { asReader } from "./terminal";
import { SentVersions } from "./versions";
import { REPORT_DELAY_MS } from "../../../protocol/limits";
import type { Peer } from "../../../protocol/runner/peer";

export type Orders = Pick<RunnerParams<"run">, "holds" | "resumes">;

/** For a call beside a run, which meets no gate. */
export function ordersAside(calls?: string[]): Orders {
  return { holds: { everywhere: false, namespaces: [], nodes: [], keys: [], timeouts: [], calls }, resumes: [] };
}

export class HostLink {
  readonly heldTime = new HeldTime();
  snapshots = this.newSnapshots();
  private readonly known = new Set<Hash>();
  private readonly aborter = new AbortController();
  private blobs: Blobs = {};
  private events: RunnerEvent[] = [];
  private timer?: NodeJS.Timeout;
  private readonly versions = new SentVersions();
  private readonly holdList: HoldList;
  private readonly resumes: Set<string>;

  constructor(
    private readonly connection: Peer,
    private readonly runId: number,
    { holds, resumes } = ordersAside(),
  ) {
    this.holdList = new HoldList(holds);
    if (holds.anyTimeout) hookTimeouts();
    this.resumes = new Set(resumes);
  }

  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  /** The host may have the run wait for it. */
  get mayHold(): boolean {
    return true;
  }

  abort(): void {
    this.aborter.abort();
  }

  /** For our own work in the graph's course. In a debugged run, a fault of it fails the run. */
  guarded<Result>(work: () => Result): Result | undefined {
    return work();
  }

  /** Throws where the run must not go on, although a gate of it has not said so. */
  checkWanted(): void {}

  /** The next run may take over this one's values, but needs none of its notes. */
  close(): void {
    this.flush();
    this.snapshots = this.newSnapshots();
    this.known.clear();
  }

  hold(holds: Holds): void {
    this.holdList.holds = holds;
    if (holds.anyTimeout) hookTimeouts();
  }

  /** A subgraph's call that begins in this run has no checkpoint yet, so it need not wait for the host to say so. */
  isNew(namespace: string): boolean {
    return namespace.includes(":") && !this.resumes.has(namespace) && !this.holdList.hasSeen(namespace);
  }

  /** What `work` reads from the terminal, it reads as that task of this run. */
  reading<Result>(taskId: string | undefined, work: () => Promise<Result>): Promise<Result> {
    return asReader({ connection: this.connection, runId: this.runId, taskId }, work);
  }

  hash(value: unknown): Hash {
    return this.snapshots.take(value).hash;
  }

  report(event: RunnerEvent): void {
    if (this.signal.aborted) return;
    this.holdList.note(event);
    this.events.push(this.versions.shortened(event));
    this.timer ??= setTimeout(() => this.flush(), REPORT_DELAY_MS);
  }

  flush(): void {
    // A question may refer to blobs that no event does yet.
    if (this.events.length > 0 || Object.keys(this.blobs).length > 0) this.send({});
  }

  /** Nothing where the run does not hold. */
  async gate(gate: Gate): Promise<HostResult<"gate"> | void> {
    await this.connection.caughtUp();
    return this.holdList.holdsAt(gate) ? this.ask("gate", { gate }) : this.pass({ gate });
  }

  async taskGate(gate: TaskGate): Promise<HostResult<"taskGate"> | void> {
    await this.connection.caughtUp();
    return this.holdList.holdsAtTask(gate) ? this.ask("taskGate", { gate }) : this.pass({ taskGate: gate });
  }

  asksBeforeTask(taskId: string): boolean {
    return this.holdList.namesTask(taskId);
  }

  asksBefore(kind: CallGate["callKind"], name: string): boolean {
    const { calls } = this.holdList.holds;
    return calls !== undefined && namesCall(calls, kind, name);
  }

  get asksAfterFailure(): boolean {
    return Boolean(this.holdList.holds.failedCalls);
  }

  callGate(gate: CallGate): Promise<CallVerdict> {
    return this.heldTime.during(() => this.ask("callGate", { gate })).catch(() => this.withoutVerdict());
  }

  readStore(read: StoreRead): Promise<StoreAnswer> {
    return this.ask("readStore", { read });
  }

  /** The work of one of the root's nodes, which must not keep the run's caller waiting for a call that was given up. */
  unlessStranded<Result>(work: Promise<Result>): Promise<Result> {
    return work;
  }

  /** The run has been given up. The node is left waiting, as its `catch` would take any error for the call's own. */
  protected withoutVerdict(): Promise<CallVerdict> {
    return new Promise(() => {});
  }

  async ask<Method extends Exclude<HostMethod, "prompt">>(
    method: Method,
    params: Omit<HostParams<Method>, "runId">,
  ): Promise<HostResult<Method>> {
    this.signal.throwIfAborted();
    this.flush();
    const result = await this.connection.request<HostResult<Method>>(method, { runId: this.runId, ...params });
    this.signal.throwIfAborted();
    if ("blobs" in result && method !== "callGate") for (const hash in result.blobs) this.known.add(hash);
    return result;
  }

  private newSnapshots(): Snapshots {
    return new Snapshots((hash, text) => {
      if (this.known.has(hash)) return;
      this.known.add(hash);
      this.blobs[hash] = text;
    });
  }

  /** The next node may end the process, so the report has to leave first. A full pipe slows the run to the host's pace. */
  private async pass(passed: Pick<Report, "gate" | "taskGate">): Promise<void> {
    this.signal.throwIfAborted();
    await new Promise<void>((resolve) => this.send(passed, () => resolve()));
    this.signal.throwIfAborted();
  }

  protected send(passed: Pick<Report, "gate" | "taskGate">, onLeft?: () => void): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const report: Report = { runId: this.runId, blobs: this.blobs, events: this.events, ...passed };
    this.blobs = {};
    this.events = [];
    if (!this.signal.aborted) this.connection.notify("report", report, onLeft);
  }
}
