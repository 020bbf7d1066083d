/** Runs the debug adapter in its own process, and shares that one connection between VS Code and the extension. */
import { spawn } from "node:child_process";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import { StreamMessageReader, StreamMessageWriter, type Message } from "vscode-jsonrpc/node";
import { messageOf, UserError } from "../../protocol/errors";
import { MOVED_ON } from "../../protocol/webview/messages";
import { errors } from "../errors";

export type AdapterMessage = DebugProtocol.Response | DebugProtocol.Event;

export interface RelayHooks {
  /** Sees a request of VS Code's. What it returns goes on. If it returns nothing, the request is cancelled. */
  fromEditor(request: DebugProtocol.Request): DebugProtocol.Request | undefined;
  /** Called before each request, also the extension's own. A request that it makes goes first. */
  sending(command: string): void;
  /** Asks the user for credentials, by their names. Nothing if the user gives up. */
  askForCredentials(names: string[]): Promise<Record<string, string> | undefined>;
  /** Sees a message on its way to VS Code. What it returns goes on, and nothing if it returns nothing. */
  toEditor(message: AdapterMessage): AdapterMessage | undefined;
  ended(reason: Error): void;
}

/** The extension's own requests count from here, where VS Code's never get. */
const FIRST_OWN_SEQ = 1_000_000_000;
const EXIT_GRACE_MS = 5000;
const KEPT_ERROR_CHARACTERS = 2000;

/** The environment in which VS Code's own executable behaves as Node. */
export const AS_NODE = { ELECTRON_RUN_AS_NODE: "1" };

export function isResponse(message: AdapterMessage): message is DebugProtocol.Response {
  return message.type === "response";
}

/** The one failure that VS Code does not show. */
export function cancelled({ seq }: DebugProtocol.Request): DebugProtocol.Response {
  return { type: "response", seq: 0, request_seq: seq, success: false, command: "canceled", message: "canceled" };
}

type Answer = (response: DebugProtocol.Response) => void;

export class AdapterRelay implements vscode.DebugAdapter {
  private readonly sent = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
  readonly onDidSendMessage = this.sent.event;
  private readonly child;
  private readonly writer;
  /** Every request that is not answered yet, with the way to answer it. */
  private readonly waiting = new Map<number, { command: string; answer: Answer }>();
  private nextSeq = FIRST_OWN_SEQ;
  private errorOutput = "";
  private endedBecause?: Error;
  /** While the graph runs: the event that said so. */
  private continued?: DebugProtocol.Event;

  constructor(
    cli: string,
    private readonly hooks: RelayHooks,
  ) {
    this.child = spawn(process.execPath, [cli, "dap"], { env: { ...process.env, ...AS_NODE }, windowsHide: true });
    // DAP frames its messages as JSON-RPC does.
    this.writer = new StreamMessageWriter(this.child.stdin);
    const reader = new StreamMessageReader(this.child.stdout);
    reader.partialMessageTimeout = 0;
    reader.listen((message) => this.receive(message as unknown as AdapterMessage));
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errorOutput = (this.errorOutput + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    this.child.on("error", (error) => this.end(error.message));
    this.child.on("close", (code) => setImmediate(() => this.end(code === 0 ? "" : this.errorOutput)));
  }

  handleMessage(message: vscode.DebugProtocolMessage): void {
    const given = message as DebugProtocol.Request;
    const request = this.hooks.fromEditor(given);
    if (!request) return this.sent.fire(cancelled(given));
    this.send(request, (response) =>
      response.body?.code === MOVED_ON ? this.sent.fire(cancelled(request)) : this.forward(response),
    );
  }

  request<Body>(command: string, input: object = {}): Promise<Body> {
    return new Promise((resolve, reject) => {
      this.send({ type: "request", seq: this.nextSeq++, command, arguments: input }, (response) =>
        response.success
          ? resolve((response.body ?? {}) as Body)
          : reject(new UserError(response.body?.code ?? "adapter", response.message ?? "", response.body?.source)),
      );
    });
  }

  /** The adapter ends its runner and then itself when its input closes. */
  dispose(): void {
    this.child.stdin.end();
    setTimeout(() => this.child.kill("SIGKILL"), EXIT_GRACE_MS).unref();
  }

  /** A run that lacks credentials is asked for again once the user has given them. */
  private send(request: DebugProtocol.Request, answer: Answer): void {
    this.hooks.sending(request.command);
    this.post(request, (response) => {
      if (response.success || response.body?.code !== "needs-credentials") return answer(response);
      this.supplyCredentials(response.body.names).then(
        (isSupplied) => (isSupplied ? this.send(request, answer) : answer(response)),
        (error: unknown) => answer({ ...response, message: messageOf(error) }),
      );
    });
  }

  private async supplyCredentials(names: string[]): Promise<boolean> {
    const values = await this.hooks.askForCredentials(names);
    if (values) await this.request("langgraph/credentials", { values });
    return values !== undefined;
  }

  private post(request: DebugProtocol.Request, answer: Answer): void {
    this.waiting.set(request.seq, { command: request.command, answer });
    if (this.endedBecause) return this.failWaiting(this.endedBecause);
    // A write fails only if the adapter is gone, and its end then answers the request.
    this.writer.write(request as unknown as Message).catch(() => undefined);
  }

  private receive(message: AdapterMessage): void {
    if (!isResponse(message)) return this.forward(message);
    const request = this.waiting.get(message.request_seq);
    this.waiting.delete(message.request_seq);
    request?.answer(message);
  }

  private forward(message: AdapterMessage): void {
    const passed = this.hooks.toEditor(message);
    if (passed) this.sent.fire(passed);
    if (!isResponse(message)) {
      if (message.event === "continued") this.continued = message;
      if (message.event === "stopped") this.continued = undefined;
    } else if (message.command === "threads" && this.continued) {
      // VS Code applies a stop once it has the threads, even if the run has gone on by then, as it may after a reload.
      this.sent.fire(this.continued);
    }
  }

  private end(detail: string): void {
    if (this.endedBecause) return;
    this.endedBecause = errors.adapterEnded(detail);
    this.failWaiting(this.endedBecause);
    this.hooks.ended(this.endedBecause);
    this.sent.fire({ type: "event", seq: 0, event: "terminated" });
  }

  private failWaiting({ message }: Error): void {
    for (const [request_seq, { command }] of this.waiting) {
      this.receive({ type: "response", seq: 0, request_seq, command, success: command === "disconnect", message });
    }
  }
}
