/** One run of an application's command: the processes that join, and a `Call` for each call of a graph in them. */
import type { CallNews } from "../../protocol/client/application";
import type { Status } from "../../protocol/client/status";
import { messageOf } from "../../protocol/errors";
import type { CallBegan } from "../../protocol/runner/application";
import type { JsonObject } from "../../protocol/values";
import { newThreadId, type Thread } from "../../store/thread";
import type { Secrets } from "../credentials/secrets";
import type { ProtocolLog } from "../protocol-log";
import type { RunEnd } from "../run/context";
import type { Pipes } from "../targets/link";
import { outcomeOf, planOf, type Call } from "./call";
import { Command, withHooks, type CommandLine, type Exit } from "./command";
import { Entrance } from "./entrance";
import { identityOfCall } from "./graph-key";
import { ApplicationProcess } from "./process";
import { RecordedTarget, type FileTargets } from "./recorded-target";
import { Tally } from "./tally";

export interface ApplicationOwner {
  secrets: Secrets;
  log?: ProtocolLog;
  /** Only for a session that can stop a call, and run it again. */
  fileTargets?: FileTargets;
  /** Calls on one thread at one time must get the same object. */
  threadOf(graph: string, id: string): Thread;
  /** It starts the call's run before it returns. */
  began(call: Call): void;
  ended(call: Call, outcome: CallNews["outcome"], end: RunEnd): void;
  /** Something was not recorded. Each text comes once. */
  trouble?(message: string): void;
}

export class Application {
  readonly tally = new Tally();
  private readonly underWay = new Set<Promise<void>>();
  private entrance?: Entrance;
  private command?: Command;
  private processes = 0;

  constructor(
    private readonly line: CommandLine,
    private readonly owner: ApplicationOwner,
  ) {}

  /** Only a command that cannot be started fails it. With no pipes to report on, the command runs unrecorded. */
  async start(): Promise<void> {
    const { line } = this;
    this.addEnvironment(line.env);
    try {
      this.entrance = new Entrance(
        (pipes, closed) => this.admit(pipes, closed),
        (error) => this.trouble(error.message),
      );
    } catch (error) {
      this.trouble(messageOf(error));
    }
    try {
      const env = this.entrance ? withHooks(line.env, this.entrance.address, this.mayHold) : line.env;
      this.command = await Command.start({ ...line, env });
    } catch (error) {
      this.entrance?.close();
      throw error;
    }
  }

  /** Resolves when the command has ended, and all that its processes have sent is read. */
  async exited(): Promise<Exit> {
    const exit = await this.command!.exited;
    await this.entrance?.drain();
    if (!this.entrance?.hasProcesses) await this.settled();
    return exit;
  }

  signal(name: NodeJS.Signals): void {
    this.command?.signal(name);
  }

  /** Ends the command before it lets go of the calls, so that a held one does not run on. */
  async stop(): Promise<void> {
    await this.command?.stop(this.entrance?.hasProcesses ?? false);
    await this.entrance?.drain();
    await this.leave();
  }

  /** Processes that are still there run on, unrecorded. */
  async leave(): Promise<void> {
    this.entrance?.close();
    await this.settled();
  }

  private get mayHold(): boolean {
    return this.owner.fileTargets !== undefined;
  }

  private async settled(): Promise<void> {
    await Promise.all(this.underWay);
  }

  private admit(pipes: Pipes, closed: Promise<unknown>): void {
    const { secrets, log } = this.owner;
    // A process that starts later may have other code at the same lines.
    const identities = new Map<string, Status["graph"]>();
    new ApplicationProcess(pipes, closed, {
      secrets,
      log: log?.isOpen ? { log, number: ++this.processes } : undefined,
      joined: () => this.tally.joined(),
      environment: (variables) => this.addEnvironment(variables),
      trouble: (message) => this.trouble(message),
      began: (began, process) => {
        const origin = JSON.stringify([began.origin, began.shape.name]);
        try {
          if (!identities.has(origin)) identities.set(origin, identityOfCall(this.line.cwd, began));
          this.begin(began, process, identities.get(origin)!);
        } catch (error) {
          this.trouble(messageOf(error));
          process.connection.request("abort", { runId: began.runId }).catch(() => {
            // Its process has ended.
          });
        }
      },
    });
  }

  private begin(began: CallBegan, process: ApplicationProcess, identity: Status["graph"]): void {
    const { owner } = this;
    const { shape, hasCheckpointer, hasStore, settings } = began;
    const thread = owner.threadOf(identity.key, began.threadId || newThreadId());
    let settle!: () => void;
    const settled = new Promise<void>((resolve) => (settle = resolve));
    const runner = process.runnerOf(began.runId, () => this.underWay.has(settled));
    const graph = { identity, shape, hasCheckpointer, hasStore, process: { runner, runs: process.runs } };
    const target = new RecordedTarget(graph, owner.secrets, owner.fileTargets);
    const forgetCredentials = owner.secrets.borrowSettings({ ...settings, unstored: began.unstored } as JsonObject);
    const ended = (end: RunEnd): void => {
      this.underWay.delete(settled);
      settle();
      forgetCredentials();
      const outcome = outcomeOf(thread, end);
      if (end.how === "failed" && end.isOwnFault) this.trouble(end.error.message);
      else this.tally.ended(thread, outcome);
      owner.ended(call, outcome, end);
    };
    const call: Call = { thread, target, runner, settings, plan: planOf(began, thread, target, this.mayHold), ended };
    this.underWay.add(settled);
    this.tally.began();
    try {
      owner.began(call);
    } catch (error) {
      this.underWay.delete(settled);
      throw error;
    }
  }

  /** What the application has added to its environment is likely to come from an env file. */
  private addEnvironment(env: NodeJS.ProcessEnv): void {
    const added = Object.keys(env).filter(
      (name) => !(name in this.line.env) && !/^(npm_|NODE_OPTIONS|PYTHONPATH)/i.test(name),
    );
    const variables = new Map(added.map((name) => [name, "file" as const]));
    this.owner.secrets.addEnvironment({ env, variables, overruled: {}, file: this.line.cwd });
  }

  private trouble(message: string): void {
    if (this.tally.isNewTrouble(message)) this.owner.trouble?.(message);
  }
}
