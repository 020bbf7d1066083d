/** Records an application's calls, with nobody looking: no call is ever held. */
import { Store } from "../../store/store";
import { Breakpoints } from "../breakpoints";
import { Secrets } from "../credentials/secrets";
import type { ProtocolLog } from "../protocol-log";
import { Run } from "../run/run";
import { Settings } from "../settings";
import { Attachments, LineDebugging } from "../targets/line-debugging";
import { Application } from "./application";
import type { Call } from "./call";
import type { CommandLine } from "./command";
import { OpenThreads } from "./open-threads";

const ignore = (): void => {};

export class Recording {
  readonly application: Application;
  private readonly calls = new Set<Call>();
  private readonly breakpoints = new Breakpoints(() => undefined);
  private store?: Store;

  /** The store is made for the first call. */
  constructor(line: CommandLine, storage: string, log: ProtocolLog) {
    const threads = new OpenThreads(
      () => (this.store ??= new Store(storage)),
      () => this.calls,
    );
    this.application = new Application(line, {
      secrets: new Secrets(),
      log,
      threadOf: (graph, id) => threads.get(graph, id),
      began: (call) => this.record(call),
      ended: (call) => {
        this.calls.delete(call);
        call.thread.release();
      },
    });
  }

  async close(): Promise<void> {
    await this.application.leave();
    await this.store?.close();
  }

  private record(call: Call): void {
    const { thread, target, runner, plan, ended } = call;
    const settings = new Settings(
      { ...call.settings, reuseModelReplies: false, reuseToolResults: false, streamTokens: false },
      target,
    );
    const lines = new LineDebugging(target, new Attachments(), { debuggers: () => [], attach: ignore, tell: ignore });
    const context = { thread, target, settings, lines, breakpoints: this.breakpoints, emit: ignore };
    const owner = { checkpoint: ignore, recorded: ignore, held: ignore, ended };
    this.calls.add(call);
    new Run(context, runner, owner, plan, { kind: "continue", from: "" }).observe();
  }
}
