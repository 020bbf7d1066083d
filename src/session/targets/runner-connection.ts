/** The runner protocol on a pair of pipes. It checks every message, and knows nothing of processes. */
import { setImmediate as nextTurn } from "node:timers/promises";
import * as z from "zod";
import { messageOf, UserError } from "../../protocol/errors";
import { sourceLocation } from "../../protocol/graph";
import { NEEDS_CALL_CODE } from "../../protocol/limits";
import { applicationNews } from "../../protocol/runner/application";
import {
  filesNews,
  hostMethods,
  report,
  type FilesNews,
  type HostMethod,
  type HostParams,
  type HostResult,
  type Report,
} from "../../protocol/runner/host-methods";
import { allMethods, type RunnerMethod, type RunnerParams, type RunnerResult } from "../../protocol/runner/methods";
import { Peer, RpcError } from "../../protocol/runner/peer";
import { sessionErrors } from "../errors";
import { targetErrors } from "./errors";
import type { OwnedRunner, Pipes } from "./link";
import type { Redaction } from "./redaction";

/** For the messages of a run. */
export type HostHandlers = {
  [Method in Exclude<HostMethod, "prompt">]: (params: HostParams<Method>) => Promise<HostResult<Method>>;
} & { report(report: Report): void };

export interface RunnerListener extends HostHandlers {
  files(news: FilesNews): void;
  prompt(read: HostParams<"prompt">, cancelled: AbortSignal): Promise<HostResult<"prompt">>;
  /** The runner can no longer be talked to, and its owner may want to end it. */
  broken(): void;
  /** Only for an application's process. */
  application?: { [Name in keyof typeof applicationNews]: (news: z.infer<(typeof applicationNews)[Name]>) => void };
}

/** Turns of the event loop in which nothing is read, after which a pipe counts as empty. */
const QUIET_TURNS = 10;
/** What these are given ends up in a file or a database. */
const WRITING: RunnerMethod[] = ["writeTest", "writeSource"];

/** Where requests about one graph go. */
export interface Runner {
  readonly isOpen: boolean;
  /** The same for all of the graphs in one process. */
  readonly process: { readonly isOpen: boolean };
  request<Method extends RunnerMethod>(method: Method, params: RunnerParams<Method>): Promise<RunnerResult<Method>>;
}

export class RunnerConnection implements Runner {
  readonly process = this;
  private failure?: UserError;
  private readonly connection: Promise<Peer>;
  private readonly waiting = new Set<(error: UserError) => void>();
  private pipes?: Pipes;
  private hasEnded = false;
  private quietTurns = 0;

  /** `ended` gives the reason, once the runner is gone. */
  constructor(
    { pipes, ended }: Pick<OwnedRunner, "pipes" | "ended">,
    private readonly redaction: Redaction,
    private readonly listener: RunnerListener,
  ) {
    this.connection = pipes.then((opened) => this.connect(opened));
    void ended.then(async ({ code, message }) => {
      this.hasEnded = true;
      // The steps that it reported before its end still count.
      for (this.quietTurns = 0; this.quietTurns < QUIET_TURNS; this.quietTurns++) await nextTurn();
      this.fail(new UserError(code, redaction.lastWords(message)));
    });
  }

  get isOpen(): boolean {
    return !this.hasEnded && !this.failure;
  }

  request<Method extends RunnerMethod>(method: Method, params: RunnerParams<Method>): Promise<RunnerResult<Method>> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.add(reject);
      const { standIns } = this.redaction.secrets;
      const told = this.withSecrets(method, WRITING.includes(method) ? params : standIns.toRunner(params));
      this.connection
        .then((connection) => connection.request(method, told))
        .then((result) => this.checked(allMethods[method].result, result) as object | null)
        .then((result) => resolve(this.redaction.result(standIns.fromRunner(result)) as RunnerResult<Method>))
        .then(
          () => this.waiting.delete(reject),
          (error: unknown) => {
            if (error instanceof RangeError) {
              this.waiting.delete(reject);
              return reject(targetErrors.tooLarge());
            }
            // The codes below zero are JSON-RPC's own: the runner's end will say why.
            if (!(error instanceof RpcError) || error.code < 0) return this.listener.broken();
            this.waiting.delete(reject);
            const [message, source] = [this.redaction.text(error.message), sourceLocation.safeParse(error.data).data];
            const needsCall = error.code === NEEDS_CALL_CODE;
            reject(needsCall ? targetErrors.needsCall(message, source) : new UserError("graph", message, source));
          },
        );
    });
  }

  /** Every setting passes here on its way to the graph, so no credential among them is missed. */
  private withSecrets(method: RunnerMethod, params: object): object {
    const given = method === "load" ? params : "settings" in params ? params.settings : undefined;
    if (!given) return params;
    const { secrets } = this.redaction;
    secrets.addSettings(given);
    return { ...params, secrets: secrets.forRunner() };
  }

  private connect(pipes: Pipes): Peer {
    const { listener } = this;
    const { standIns } = this.redaction.secrets;
    this.pipes = pipes;
    const connection = new Peer(pipes.fromRunner, pipes.toRunner, {
      onDamage: (error) => this.fail(sessionErrors.runnerProtocol(messageOf(error))),
    });
    pipes.fromRunner.on("data", () => (this.quietTurns = 0));
    connection.on("report", (params: unknown) => {
      const reported = this.checked(report, params);
      standIns.noteNodes(reported);
      listener.report(this.redaction.report(standIns.fromRunner(reported)));
    });
    connection.on("files", (params: unknown) => listener.files(this.checked(filesNews, params)));
    for (const [name, hear] of Object.entries(listener.application ?? {})) {
      const schema = applicationNews[name as keyof typeof applicationNews];
      connection.on(name, (params: unknown) => hear(this.redaction.result(this.checked(schema, params)) as never));
    }
    const handlers: HostHandlers = {
      ...listener,
      callGate: (params) => listener.callGate({ ...params, gate: this.redaction.callGate(params.gate) }),
      gate: (params) => {
        const due = this.redaction.dueBefore(params);
        if (due) listener.report(due);
        return listener.gate({ ...params, gate: this.redaction.gate(params.gate) });
      },
    };
    const { prompt, ...ofRuns } = hostMethods;
    for (const method of Object.keys(ofRuns) as (keyof typeof ofRuns)[]) {
      const handler = handlers[method] as (params: unknown) => Promise<unknown>;
      connection.on(method, async (params: unknown) =>
        standIns.toRunner(await handler(standIns.fromRunner(this.checked(ofRuns[method].params, params)))),
      );
    }
    connection.on("prompt", (params: unknown, cancelled) =>
      listener.prompt(this.checked(prompt.params, params), cancelled()),
    );
    return connection;
  }

  private checked<Schema extends z.ZodType>(schema: Schema, message: unknown): z.infer<Schema> {
    const result = schema.safeParse(message);
    if (result.success) return result.data;
    const error = sessionErrors.runnerProtocol(z.prettifyError(result.error).replace(/\s+/g, " "));
    this.fail(error);
    throw error;
  }

  /** Gives the runner up. All that waits for it fails with this error. */
  fail(error: UserError): void {
    if (this.failure) return;
    this.failure = error;
    this.listener.broken();
    for (const reject of this.waiting) reject(error);
    this.pipes?.toRunner.destroy();
    this.pipes?.fromRunner.destroy();
  }
}
