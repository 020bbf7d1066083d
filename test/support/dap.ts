/** A DAP client, which drives an adapter as an editor would. */
import { spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { PassThrough, type Readable, type Writable } from "node:stream";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { onTestFinished } from "vitest";
import { StreamMessageReader, StreamMessageWriter, type Message as Frame } from "vscode-jsonrpc/node";
import { Adapter } from "../../src/adapter/adapter";
import type { HistoryEntry } from "../../src/protocol/client/history";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import type { RequestInput, RequestName, ResponseBodies } from "../../src/protocol/client/requests";
import type { Json } from "../../src/protocol/values";
import type { Message, State } from "../../src/protocol/client/views";
import type { Link } from "../../src/session/targets/link";
import { processLink, RUNNERS } from "../../src/session/targets/runner-process";

export const ROOT = resolve(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli.js");

type Stopped = DebugProtocol.StoppedEvent["body"];
type Body<Name> = Name extends RequestName ? ResponseBodies[Name] : Record<string, unknown>;
type Arguments<Name> = Name extends RequestName ? RequestInput<Name> : object;

/** A folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "lgd-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export class Client {
  readonly events: DebugProtocol.Event[] = [];
  private readonly writer: StreamMessageWriter;
  private readonly responses = new Map<number, DebugProtocol.Response>();
  private wake: (() => void)[] = [];
  private hasExited = false;
  private closing?: Promise<unknown>;
  private seq = 0;
  private stopsSeen = 0;

  constructor(
    toAdapter: Writable,
    fromAdapter: Readable,
    protected readonly exited: Promise<unknown>,
  ) {
    this.writer = new StreamMessageWriter(toAdapter);
    new StreamMessageReader(fromAdapter).listen((frame) => {
      const message = frame as unknown as DebugProtocol.Response | DebugProtocol.Event;
      if ("event" in message) this.events.push(message);
      else this.responses.set(message.request_seq, message);
      for (const wake of this.wake.splice(0)) wake();
    });
    toAdapter.on("error", () => {});
    void this.exited.then(async () => {
      await new Promise((settle) => setTimeout(settle, 50));
      this.hasExited = true;
      for (const wake of this.wake.splice(0)) wake();
    });
  }

  /** Rejects with the adapter's message if the request fails. */
  async request<Name extends string>(command: Name, args?: Arguments<Name>): Promise<Body<Name>> {
    const seq = ++this.seq;
    void this.writer.write({ seq, type: "request", command, arguments: args } as unknown as Frame).catch(() => {});
    const response = await this.until(() => this.responses.get(seq));
    this.responses.delete(seq);
    if (!response.success) throw Object.assign(new Error(response.message), response.body);
    return response.body;
  }

  /** `before` runs ahead of `configurationDone`, where editors set breakpoints. */
  async launch(
    attributes: LaunchAttributes,
    before?: (client: Client) => Promise<unknown>,
    clientID?: string,
  ): Promise<Stopped> {
    await this.request("initialize", { adapterID: "langgraph", clientID });
    await this.until(() => this.bodies("initialized")[0]);
    await before?.(this);
    await Promise.all([this.request("launch", attributes), this.request("configurationDone")]);
    return this.stopped();
  }

  /** The next stop that has not been waited for yet. */
  stopped(): Promise<Stopped> {
    const index = this.stopsSeen++;
    return this.until(() => this.bodies<Stopped>("stopped")[index]);
  }

  /** Sends a request that ends in a stop, and says why it stopped. */
  async go<Name extends string>(command: Name, args?: Arguments<Name>): Promise<string> {
    await this.request(command, args ?? ({ threadId: 1 } as Arguments<Name>));
    return (await this.stopped()).reason;
  }

  /** As `go`, with the stack too: "step first < outer". */
  async where<Name extends string>(command: Name, args?: Arguments<Name>): Promise<string> {
    return `${await this.go(command, args)} ${(await this.frames()).map(({ name }) => name).join(" < ")}`;
  }

  async frames(): Promise<DebugProtocol.StackFrame[]> {
    return (await this.request("stackTrace", { threadId: 1 })).stackFrames as DebugProtocol.StackFrame[];
  }

  state(checkpointId?: string): Promise<State> {
    return this.request("langgraph/state", { checkpointId });
  }

  async values(checkpointId?: string): Promise<Record<string, Json>> {
    return (await this.state(checkpointId)).values as Record<string, Json>;
  }

  async messages(checkpointId?: string): Promise<Message[]> {
    return (await this.values(checkpointId)).messages as Message[];
  }

  async contents(checkpointId?: string): Promise<Json[]> {
    return (await this.messages(checkpointId)).map(({ content }) => content);
  }

  async history(): Promise<HistoryEntry[]> {
    return (await this.request("langgraph/history")).checkpoints;
  }

  /** To the oldest checkpoint at which the node is pending. */
  async rewindTo(node: string): Promise<string> {
    const checkpointId = (await this.history()).find(({ next }) => next.includes(node))!.id;
    await this.go("langgraph/rewind", { checkpointId });
    return checkpointId;
  }

  /** Without an input, on a new thread. */
  async newThread(input?: Json, stopOnEntry = true): Promise<string> {
    const reason = await this.go("langgraph/openThread", {});
    return input === undefined ? reason : this.go("langgraph/send", { input, stopOnEntry });
  }

  breakAt(...breakpoints: (string | DebugProtocol.FunctionBreakpoint)[]): Promise<Record<string, unknown>> {
    const named = breakpoints.map((breakpoint) => (typeof breakpoint === "string" ? { name: breakpoint } : breakpoint));
    return this.request("setFunctionBreakpoints", { breakpoints: named });
  }

  bodies<EventBody = Record<string, unknown>>(name: string): EventBody[] {
    return this.events.filter(({ event }) => event === name).map(({ body }) => body ?? {});
  }

  output(category?: string): string {
    const bodies = this.bodies<DebugProtocol.OutputEvent["body"]>("output");
    return bodies.flatMap((body) => (category === undefined || body.category === category ? body.output : [])).join("");
  }

  /** The lines that the graph printed. */
  printed(): string[] {
    return this.output("stdout").split(/\r?\n/).filter(Boolean);
  }

  async until<Found>(find: () => Found | undefined | false): Promise<Found> {
    for (;;) {
      const found = find();
      if (found !== undefined && found !== false) return found;
      if (this.hasExited) throw new Error(`The adapter has exited. Its output:\n${this.output()}`);
      await new Promise<void>((wake) => this.wake.push(wake));
    }
  }

  async close(): Promise<void> {
    this.closing ??= this.request("disconnect").then(() => this.exited);
    await this.closing;
  }
}

/** The link looks for runners beside its own file, which here is not the bundle. */
const builtRunners: Link = (project, output) => {
  const script = relative(RUNNERS, join(ROOT, "dist/runner", project.runtime.script));
  return processLink({ ...project, runtime: { ...project.runtime, script } }, output);
};

/** A client on an adapter in this process. Unless it is given a link, its runners are real processes. */
export class LinkedClient extends Client {
  constructor(link = builtRunners) {
    const [toAdapter, fromAdapter] = [new PassThrough(), new PassThrough()];
    const adapter = new Adapter(link);
    adapter.start(toAdapter, fromAdapter);
    super(toAdapter, fromAdapter, once(adapter, "ended"));
  }
}

/** A client that is closed when the test ends. */
export function startClient(link?: Link): Client {
  const client = new LinkedClient(link);
  onTestFinished(() => client.close());
  return client;
}

/** A client on the built adapter, which costs half a second more. */
export class Debugger extends Client {
  readonly process: ChildProcessByStdio<Writable, Readable, null>;

  /** `launcher` is a command that runs the adapter, such as one that limits it. */
  constructor(launcher: string[] = []) {
    const [command, ...args] = [...launcher, process.execPath, CLI, "dap"];
    const child = spawn(command!, args, { stdio: ["pipe", "pipe", "inherit"] });
    super(child.stdin, child.stdout, once(child, "close"));
    this.process = child;
  }

  override async close(): Promise<void> {
    const { killed, exitCode, signalCode } = this.process;
    await (!killed && exitCode === null && signalCode === null ? super.close() : this.exited);
  }
}

/** A client that is closed when the test ends. */
export function startDebugger(launcher?: string[]): Debugger {
  const client = new Debugger(launcher);
  onTestFinished(() => client.close());
  return client;
}
