/**
 * The line debugger for a notebook: passes DAP between VS Code and the runner's debugpy. VS Code knows a cell by its
 * URI and Python by a file name, so each source is renamed on its way.
 */
import { connect } from "node:net";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import { StreamMessageReader, StreamMessageWriter, type Message } from "vscode-jsonrpc/node";
import { cellFileName, cellOfFileName } from "../../protocol/cell-names";
import { cancelled, isResponse, type AdapterMessage } from "../debug/adapter-relay";
import { CELL_SCHEME, cellSource } from "./cells";
import type { SessionCells } from "./session-cells";

export const CELL_DEBUG_TYPE = "langgraph-notebook";

const TERMINATED = { type: "event", seq: 0, event: "terminated" };

export class CellDebugger implements vscode.DebugAdapter {
  private readonly sent = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
  readonly onDidSendMessage = this.sent.event;
  private readonly socket;
  private readonly writer;
  private readonly unanswered = new Map<number, DebugProtocol.Request>();
  private hasStarted = false;

  constructor(
    address: { host: string; port: number },
    private readonly cells: SessionCells,
  ) {
    this.socket = connect(address);
    this.writer = new StreamMessageWriter(this.socket);
    const reader = new StreamMessageReader(this.socket);
    reader.partialMessageTimeout = 0;
    reader.listen((message) => this.receive(message as unknown as AdapterMessage));
    this.socket.on("close", () => setImmediate(() => this.end()));
  }

  handleMessage(message: vscode.DebugProtocolMessage): void {
    const request = message as DebugProtocol.Request;
    if (this.socket.destroyed) return this.answerUnheard(request);
    const source: DebugProtocol.Source | undefined = request.arguments?.source;
    if (source?.path?.startsWith(`${CELL_SCHEME}:`)) {
      const uri = vscode.Uri.parse(source.path).toString();
      const cell = this.cells.counted("loaded").findIndex((other) => other.toString() === uri) + 1;
      // Cell 0 has no code, which is right for one that the runner has not loaded.
      request.arguments.source = { path: cellFileName(this.cells.file, cell) };
    }
    this.unanswered.set(request.seq, request);
    // A write fails only once the socket has closed, which answers the request.
    this.writer.write(request as unknown as Message).catch(() => undefined);
  }

  dispose(): void {
    this.socket.destroy();
  }

  private receive(message: AdapterMessage): void {
    if (isResponse(message) && message.command === "attach" && !message.success) return this.giveUp(message);
    if (isResponse(message)) this.unanswered.delete(message.request_seq);
    this.hasStarted ||= isResponse(message) && message.command === "attach";
    const { body } = message;
    // debugpy's own usage data, which VS Code would report in this extension's name.
    if (body?.category === "telemetry") return;
    const holders: ({ source?: DebugProtocol.Source } | undefined)[] = [
      body,
      body?.breakpoint,
      ...(body?.stackFrames ?? []),
      ...(body?.breakpoints ?? []),
      ...(body?.scopes ?? []),
    ];
    for (const holder of holders) if (holder?.source) holder.source = this.forEditor(holder.source);
    this.sent.fire(message);
  }

  private forEditor(source: DebugProtocol.Source): DebugProtocol.Source | undefined {
    const { cell } = cellOfFileName(source.path ?? "");
    if (cell === undefined) return source;
    const uri = this.cells.counted("loaded")[cell - 1];
    return uri && cellSource(uri, this.cells.file, cell);
  }

  /** debugpy's own process outlives a runner that has ended while it attached, and reports that much later. */
  private giveUp({ message }: DebugProtocol.Response): void {
    const body = { category: "console", output: `The line debugger did not attach. ${message ?? ""}\n` };
    this.sent.fire({ type: "event", seq: 0, event: "output", body });
    this.socket.destroy();
  }

  private end(): void {
    for (const request of this.unanswered.values()) this.answerUnheard(request);
    this.unanswered.clear();
    if (this.hasStarted) this.sent.fire(TERMINATED);
  }

  /**
   * A reload may end the runner at any moment. A session that fails to start gets a modal dialog, so it starts and
   * then ends.
   */
  private answerUnheard(request: DebugProtocol.Request): void {
    const { seq, command } = request;
    const success = { type: "response", seq: 0, request_seq: seq, command, success: true, body: {} };
    this.sent.fire(["initialize", "attach", "disconnect"].includes(command) ? success : cancelled(request));
    if (command === "attach") this.sent.fire(TERMINATED);
  }
}
