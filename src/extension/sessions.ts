/** The window's graph sessions. The panels show one of them, the current one. */
import * as vscode from "vscode";
import type { AdapterEvent, SessionState } from "../protocol/webview";
import { errors } from "./errors";
import { GraphSession } from "./graph-session";

export class Sessions implements vscode.DebugAdapterDescriptorFactory, vscode.Disposable {
  private readonly all = new Map<string, GraphSession>();
  private readonly changes = new vscode.EventEmitter<SessionState>();
  private readonly events = new vscode.EventEmitter<AdapterEvent>();
  /** The current session has changed its state, or another has become current. */
  readonly onDidChange = this.changes.event;
  readonly onEvent = this.events.event;
  current?: GraphSession;

  private readonly listeners = [
    vscode.debug.onDidTerminateDebugSession(({ id }) => this.forget(id)),
    vscode.debug.onDidChangeActiveDebugSession((active) => {
      const session = active && this.all.get(active.id);
      if (session?.isLive && session !== this.current) this.show(session);
    }),
  ];

  constructor(
    private readonly cli: string,
    private readonly hasRoomForSource: () => boolean,
  ) {}

  /** The current session, once its graph has loaded. */
  get ready(): GraphSession {
    if (this.current?.state.phase !== "ready") throw errors.noSession();
    return this.current;
  }

  createDebugAdapterDescriptor(debugSession: vscode.DebugSession): vscode.DebugAdapterDescriptor {
    if (!vscode.workspace.isTrusted) throw errors.untrusted();
    const session = new GraphSession(debugSession, this.cli, {
      changed: (changed) => changed === this.current && this.show(changed),
      event: (from, event) => from === this.current && this.events.fire(event),
      hasRoomForSource: this.hasRoomForSource,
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
    void vscode.commands.executeCommand("setContext", "langgraph.ready", session.state.phase === "ready");
    this.changes.fire(session.state);
  }

  private forget(id: string): void {
    this.all.get(id)?.close();
    this.all.delete(id);
  }
}
