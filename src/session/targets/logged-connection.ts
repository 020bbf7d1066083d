/** A runner's connection that notes each message in the protocol log. */
import type { RunnerMethod, RunnerParams, RunnerResult } from "../../protocol/runner/methods";
import type { Facts, ProtocolLog } from "../protocol-log";
import type { OwnedRunner } from "./link";
import type { Redaction } from "./redaction";
import { RunnerConnection, type RunnerListener } from "./runner-connection";

export class LoggedConnection extends RunnerConnection {
  private requests = 0;

  /** `runner` tells this one from the session's others. */
  constructor(
    process: Pick<OwnedRunner, "pipes" | "ended">,
    redaction: Redaction,
    listener: RunnerListener,
    private readonly log: ProtocolLog,
    private readonly runner: number,
  ) {
    super(process, redaction, logged(listener, log, runner));
    void process.pipes.then(() => log.note("runner > adapter", "connected", { runner }));
    void process.ended.then((why) => log.noteFailure("runner > adapter", "ended", { runner }, why));
  }

  override request<Method extends RunnerMethod>(
    method: Method,
    params: RunnerParams<Method>,
  ): Promise<RunnerResult<Method>> {
    const facts = { runner: this.runner, id: ++this.requests };
    this.log.note("adapter > runner", method, facts);
    const answer = super.request(method, params);
    this.log.noteAnswer("runner > adapter", method, facts, answer);
    return answer;
  }
}

function logged({ application, ...listener }: RunnerListener, log: ProtocolLog, runner: number): RunnerListener {
  let requests = 0;
  const noting = ([name, handler]: [string, (...given: unknown[]) => unknown]): [string, unknown] => [
    name,
    (...given: unknown[]) => {
      const facts: Facts = { runner, id: ++requests };
      log.note("runner > adapter", name, facts);
      const answer = handler(...given);
      if (answer instanceof Promise) log.noteAnswer("adapter > runner", name, facts, answer);
      return answer;
    },
  ];
  return {
    ...(Object.fromEntries(Object.entries(listener as object).map(noting)) as unknown as RunnerListener),
    application:
      application && (Object.fromEntries(Object.entries(application as object).map(noting)) as typeof application),
    report(report) {
      log.note("runner > adapter", "report", {
        runner,
        run: report.runId,
        events: report.events.map(({ kind }) => kind),
      });
      listener.report(report);
    },
  };
}
