/** One of an application's processes, which is never ours to end: its connection, and the calls that it keeps. */
import { KEPT_CALLS } from "../../protocol/limits";
import type { CallBegan, Trouble } from "../../protocol/runner/application";
import type { Secrets } from "../credentials/secrets";
import type { ProtocolLog } from "../protocol-log";
import { debuggerError } from "../stop";
import type { Pipes } from "../targets/link";
import { LoggedConnection } from "../targets/logged-connection";
import { Redaction } from "../targets/redaction";
import { RunnerConnection, type Runner, type RunnerListener } from "../targets/runner-connection";
import { Runs } from "../targets/runs";
import { applicationErrors } from "./errors";

export interface ProcessListener {
  secrets: Secrets;
  log?: { log: ProtocolLog; number: number };
  joined(): void;
  environment(variables: Record<string, string>): void;
  /** It is to add the call's run before it returns. */
  began(call: CallBegan, process: ApplicationProcess): void;
  trouble(message: string): void;
}

export class ApplicationProcess {
  readonly runs = new Runs();
  readonly connection: RunnerConnection;
  private readonly redaction: Redaction;
  private newestCall = 0;

  constructor(
    pipes: Pipes,
    closed: Promise<unknown>,
    private readonly listener: ProcessListener,
  ) {
    const link = { pipes: Promise.resolve(pipes), ended: closed.then(applicationErrors.processEnded) };
    const handlers: RunnerListener = {
      ...this.runs.handlers(),
      files: () => {},
      prompt: () => Promise.reject(new Error("An application reads its own terminal.")),
      broken: () => this.runs.tellEnded(debuggerError(applicationErrors.processEnded())),
      application: {
        joined: () => (listener.joined(), this.tellSecrets()),
        environment: ({ variables }) => (listener.environment(variables), this.tellSecrets()),
        began: (call) => this.began(call),
        ended: ({ runId, error }) => this.runs.tellEnded(error, runId),
        trouble: (news) => this.trouble(news),
      },
    };
    const [redaction, { log }] = [(this.redaction = new Redaction(listener.secrets)), listener];
    this.connection = log
      ? new LoggedConnection(link, redaction, handlers, log.log, log.number)
      : new RunnerConnection(link, redaction, handlers);
  }

  /** Its requests are about that call's graph. It is open for as long as the process keeps the call. */
  runnerOf(call: number, isUnderWay: () => boolean): Runner {
    const { connection } = this;
    const isKept = (): boolean => isUnderWay() || call - this.newestCall < KEPT_CALLS;
    return {
      process: connection,
      get isOpen() {
        return connection.isOpen && isKept();
      },
      request: (method, params) => connection.request(method, { ...params, call }),
    };
  }

  private began(call: CallBegan): void {
    // Each run sends its values anew.
    if (this.runs.isEmpty) this.redaction.forgetWithheld();
    this.newestCall = Math.min(this.newestCall, call.runId);
    this.listener.began(call, this);
  }

  private trouble({ message, runId }: Trouble): void {
    const text = this.listener.secrets.hideInError(message);
    this.listener.trouble(text);
    if (runId !== undefined) this.runs.tellLost(runId, new Error(text));
  }

  private tellSecrets(): void {
    this.connection.request("secrets", { texts: this.listener.secrets.forRunner() }).catch(() => {
      // It has ended, and writes nothing more.
    });
  }
}
