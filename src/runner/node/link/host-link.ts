/** One run's line to the host: it gathers events into reports, and sends no blob twice. */
import { setImmediate as nextTurn } from "node:timers/promises";
import type { MessageConnection } from "vscode-jsonrpc/node";
import type { HostMethod, HostParams, HostResult, Report } from "../../../protocol/runner/host-methods";
import type { RunnerEvent } from "../../../protocol/runner/events";
import type { Blobs, Hash } from "../../../protocol/values";
import { Snapshots } from "../values/snapshots";
import { asReader } from "./terminal";
import { REPORT_DELAY_MS } from "../../../protocol/limits";

export class HostLink {
  readonly snapshots = new Snapshots((hash, text) => {
    if (this.known.has(hash)) return;
    this.known.add(hash);
    this.blobs[hash] = text;
  });
  private readonly known = new Set<Hash>();
  private readonly aborter = new AbortController();
  private blobs: Blobs = {};
  private events: RunnerEvent[] = [];
  private timer?: NodeJS.Timeout;
  private passUntil = 0;

  constructor(
    private readonly connection: MessageConnection,
    private readonly runId: number,
  ) {}

  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  abort(): void {
    this.aborter.abort();
  }

  /** What `work` reads from the terminal, it reads as that task of this run. */
  reading<Result>(taskId: string | undefined, work: () => Result | PromiseLike<Result>): Promise<Result> {
    return asReader({ connection: this.connection, runId: this.runId, taskId }, work);
  }

  hash(value: unknown): Hash {
    return this.snapshots.take(value).hash;
  }

  report(event: RunnerEvent): void {
    if (this.signal.aborted) return;
    this.events.push(event);
    this.timer ??= setTimeout(() => this.flush(), REPORT_DELAY_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // A question may refer to blobs that no event does yet.
    if (this.signal.aborted || (this.events.length === 0 && Object.keys(this.blobs).length === 0)) return;
    const report: Report = { runId: this.runId, blobs: this.blobs, events: this.events };
    this.blobs = {};
    this.events = [];
    void this.connection.sendNotification("report", report);
  }

  async gate(params: Omit<HostParams<"gate">, "runId">): Promise<HostResult<"gate">> {
    const askedAt = performance.now();
    const passed = askedAt < this.passUntil && params.namespace === "" && !params.halt;
    const answer = this.ask("gate", { ...params, passed }).then((result) => {
      this.passUntil = askedAt + (result.passFor ?? 0);
      return result;
    });
    if (!passed) return answer;
    answer.catch(() => (this.passUntil = 0));
    // The question has to leave before a node can block this thread.
    await nextTurn();
    this.signal.throwIfAborted();
    return { untimed: [] };
  }

  async ask<Method extends Exclude<HostMethod, "prompt">>(
    method: Method,
    params: Omit<HostParams<Method>, "runId">,
  ): Promise<HostResult<Method>> {
    this.signal.throwIfAborted();
    this.flush();
    const result = await this.connection.sendRequest<HostResult<Method>>(method, { runId: this.runId, ...params });
    this.signal.throwIfAborted();
    if ("blobs" in result) for (const hash in result.blobs) this.known.add(hash);
    return result;
  }
}
