/** Attaches the language's own debugger to a graph's runner as a child session, and follows what it does. */
import path from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import type { AttachEvent } from "../../protocol/client/line-debugging";
import type { RequestInput } from "../../protocol/client/requests";
import type { Status } from "../../protocol/client/status";
import { isResponse, type AdapterMessage } from "./adapter-relay";
import { RESUMING_ACTIONS, type GraphSession } from "./graph-session";
import { lineDebuggers } from "./line-debuggers";
import { errors } from "../errors";
import { CELL_DEBUG_TYPE, CellDebugger } from "../notebooks/cell-debugger";
import { inform } from "../notifications";
import type { Workbench } from "../workbench";

const TOLD_MISSING = "toldMissing";

export class LineSessions implements vscode.DebugAdapterTrackerFactory {
  private diagramWasVisible = false;
  /** At a line breakpoint, VS Code has put Run and Debug in the state view's place. */
  private sideBarWasTaken = false;

  constructor(private readonly bench: Workbench) {}

  register(): vscode.Disposable[] {
    const { sessions } = this.bench;
    return [
      vscode.debug.registerDebugAdapterTrackerFactory("*", this),
      vscode.debug.registerDebugAdapterDescriptorFactory(CELL_DEBUG_TYPE, {
        createDebugAdapterDescriptor({ parentSession, configuration }) {
          const cells = sessions.of(parentSession)?.cells;
          if (!cells) throw errors.noSession();
          return new vscode.DebugAdapterInlineImplementation(new CellDebugger(configuration.connect, cells));
        },
      }),
      vscode.debug.onDidChangeBreakpoints(() => {
        sessions.current?.offerLineDebuggers();
        if (sessions.current?.state.phase === "ready") void this.tellIfMissing(sessions.ready.status.graph.file);
      }),
      vscode.debug.onDidChangeActiveStackItem((item) => this.uncoverDiagram(item)),
      sessions.onAttach(({ session, event }) => this.bench.attempt(() => this.attach(session, event))),
      sessions.onDidChange((state) => state.phase === "ready" && this.follow(state.status)),
    ];
  }

  createDebugAdapterTracker(child: vscode.DebugSession): vscode.DebugAdapterTracker | undefined {
    // js-debug's first session only manages the one that it starts for the process, which has the breakpoints.
    const isProcessSession = "__pendingTargetId" in child.configuration;
    const isManager = child.type.endsWith("node") && !isProcessSession;
    const top = isProcessSession ? child.parentSession : child;
    const session = this.bench.sessions.of(top?.parentSession);
    const attachId: unknown = top?.configuration.langgraphAttachId;
    if (!session || typeof attachId !== "number") return undefined;
    const report = (state: RequestInput<"langgraph/lineSession">["state"]): void =>
      session.notify("langgraph/lineSession", { attachId, state });
    const ended = (): void => {
      report("detached");
      session.setLineStop(child);
    };
    if (isManager) return { onWillStopSession: ended, onExit: ended };
    return {
      onWillReceiveMessage: ({ command }: DebugProtocol.Request) => {
        if (!RESUMING_ACTIONS.includes(command)) return;
        report(command === "continue" ? "continued" : "stepped");
        session.setLineStop(child);
      },
      onDidSendMessage: (message: AdapterMessage) => {
        // Both debuggers answer `attach` only after the breakpoints are set.
        if (isResponse(message) && message.command === "attach") report(message.success ? "attached" : "detached");
        if (!isResponse(message) && message.event === "stopped") {
          this.diagramWasVisible = this.bench.screen.panel.isVisible;
          this.sideBarWasTaken ||= message.body.reason === "breakpoint" && this.bench.screen.isStateVisible;
          session.setLineStop(child, message.body.threadId ?? 0);
        }
      },
      onWillStopSession: ended,
      onExit: ended,
    };
  }

  private async follow({ phase, graph }: Status): Promise<void> {
    if (phase !== "running" && this.sideBarWasTaken) {
      this.sideBarWasTaken = false;
      await this.bench.screen.showState();
    }
    await this.tellIfMissing(graph.file);
  }

  /** The line debugger's stop opens its file, maybe over the diagram. The two then go side by side. */
  private async uncoverDiagram(item: typeof vscode.debug.activeStackItem): Promise<void> {
    const isLineStop =
      item instanceof vscode.DebugStackFrame && item.session === this.bench.sessions.current?.lineStop?.debugSession;
    if (!isLineStop || !this.diagramWasVisible) return;
    this.diagramWasVisible = false;
    await this.bench.screen.panel.uncover();
  }

  private async attach(session: GraphSession, { attachId, configuration }: AttachEvent): Promise<void> {
    const parentSession = session.debugSession;
    const own = { name: "Code", langgraphAttachId: attachId, internalConsoleOptions: "neverOpen" };
    let started = false;
    try {
      started = await vscode.debug.startDebugging(
        parentSession.workspaceFolder,
        { ...configuration, ...own, ...(session.cells && { type: CELL_DEBUG_TYPE }) } as never,
        {
          parentSession,
          // Not `compact`: VS Code would then focus the child, which is running, while the graph is stopped.
          lifecycleManagedByParent: true,
          consoleMode: vscode.DebugConsoleMode.MergeWithParent,
        },
      );
    } finally {
      if (!started) session.notify("langgraph/lineSession", { attachId, state: "detached" });
    }
  }

  private async tellIfMissing(file: string): Promise<void> {
    const wanted = lineDebuggers().find(({ fileEndings }) => fileEndings.includes(path.extname(file)));
    if (!wanted || wanted.installed || !wanted.hasBreakpoints) return;
    const { globalState } = this.bench.context;
    const key = `${TOLD_MISSING}.${wanted.extensionId}`;
    if (globalState.get(key)) return;
    void globalState.update(key, true);
    const text = `Line breakpoints need the ${wanted.name} extension. Without it, one in a node stops before that node.`;
    if (await inform(text, "Show Extension"))
      await vscode.commands.executeCommand("extension.open", wanted.extensionId);
  }
}
