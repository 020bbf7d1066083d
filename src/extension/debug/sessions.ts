/** The window's graph sessions. The panels show one of them, the current one. */
import * as vscode from "vscode";
import type { AttachEvent } from "../../protocol/client/line-debugging";
import type { AdapterEvent, SessionState } from "../../protocol/webview/messages";
import { setContext } from "../context-keys";
import { errors } from "../errors";
import { GraphSession } from "./graph-session";
import type { NodeBreakpoints } from "./node-breakpoints";
import type { Layout } from "./stop-presenter";

export class Sessions implements vscode.DebugAdapterDescriptorFactory, vscode.Disposable {
  private readonly all = new Map<string, GraphSession>();
  private readonly changes = new vscode.EventEmitter<SessionState>();
  private readonly events = new vscode.EventEmitter<AdapterEvent>();
  private readonly attaches = new vscode.EventEmitter<{ session: GraphSession; event: AttachEvent }>();
  /** The current session has changed its state, or another has become current. */
  readonly onDidChange = this.changes.event;
  readonly onEvent = this.events.event;
  /** Any session, current or not, wants a line debugger. */
  readonly onAttach = this.attaches.event;
  current?: GraphSession;

  private readonly listeners = [
    vscode.debug.onDidTerminateDebugSession(({ id }) => this.forget(id)),
    vscode.debug.onDidChangeActiveStackItem((item) => {
      if (item instanceof vscode.DebugThread) void this.of(item.session)?.topFrame.select();
    }),
    vscode.debug.onDidChangeActiveDebugSession((active) => {
      const session = this.of(active);
      if (session?.isLive && session !== this.current) this.show(session);
    }),
  ];

  constructor(
    private readonly cli: string,
    private readonly layout: Layout,
    private readonly breakpoints: NodeBreakpoints,
  ) {}

  /** The current session, once its graph has loaded. */
  get ready(): GraphSession {
    if (this.current?.state.phase !== "ready") throw errors.noSession();
    return this.current;
  }

  of(debugSession: vscode.DebugSession | undefined): GraphSession | undefined {
    return debugSession && this.all.get(debugSession.id);
  }

  createDebugAdapterDescriptor(debugSession: vscode.DebugSession): vscode.DebugAdapterDescriptor {
    if (!vscode.workspace.isTrusted) throw errors.untrusted();
    const session = new GraphSession(debugSession, this.cli, this.layout, {
      changed: (changed) => changed === this.current && this.show(changed),
      sendingBreakpoints: (sent) => this.breakpoints.withGraphs(sent),
      event: (from, event) => {
        if (event.name === "langgraph/attach") this.attaches.fire({ session: from, event: event.body });
        else if (from === this.current) this.events.fire(event);
      },
    });
    this.all.set(debugSession.id, session);
    this.show(session);
    return new vscode.DebugAdapterInlineImplementation(session.relay);
  }

  dispose(): void {
    for (const listener of this.listeners) listener.dispose();
    for (const session of this.all.values()) session.relay.dispose();
  }

  private show(session: GraphSession): void {
    this.current = session;
    const status = session.state.phase === "ready" ? session.state.status : undefined;
    setContext("ready", status !== undefined);
    setContext("application", status?.application !== undefined);
    setContext("imported", status?.importedFrom !== undefined);
    this.changes.fire(session.state);
  }

  private forget(id: string): void {
    this.all.get(id)?.close();
    this.all.delete(id);
  }
}
