/** Shows the thread's findings, and code that does not load, in the Problems view. */
import * as vscode from "vscode";
import type { SourceLocation } from "../../protocol/graph";
import type { SessionState } from "../../protocol/webview/messages";
import type { Sessions } from "./sessions";

interface Problem {
  message: string;
  source: SourceLocation;
  code: string;
  severity: vscode.DiagnosticSeverity;
}

export class Problems {
  private readonly findings = vscode.languages.createDiagnosticCollection("LangGraph findings");
  private readonly failures = vscode.languages.createDiagnosticCollection("LangGraph loading");
  /** The thread and code that the findings shown are of. */
  private shown = "";

  constructor(private readonly sessions: Sessions) {}

  register(): vscode.Disposable[] {
    return [this.findings, this.failures, this.sessions.onDidChange((state) => this.follow(state))];
  }

  private follow(state: SessionState): void {
    const failure = state.phase === "ready" ? state.status.reloadError : state.phase === "failed" ? state : undefined;
    const severity = vscode.DiagnosticSeverity.Error;
    publish(this.failures, failure?.source ? [{ ...failure, source: failure.source, code: "load", severity }] : []);
    if (state.phase !== "ready") {
      this.shown = "";
      return this.findings.clear();
    }
    const { phase, threadId, diagramVersion, cursorId } = state.status;
    const subject = JSON.stringify([threadId, diagramVersion, cursorId]);
    if (phase === "running" || subject === this.shown) return;
    this.shown = subject;
    // It fails only if the session has ended, which clears the findings.
    this.showFindings().catch(() => undefined);
  }

  private async showFindings(): Promise<void> {
    const session = this.sessions.ready;
    const { findings } = await session.request("langgraph/findings", {});
    if (session !== this.sessions.current) return;
    const top = { path: session.status.graph.file, line: 1 };
    const severity = vscode.DiagnosticSeverity.Warning;
    // A node in a loop has the same finding at every visit.
    const distinct = new Map(findings.map((finding) => [finding.message, finding])).values();
    const problems = [...distinct].map(({ message, source = top, kind }) => ({
      message,
      source,
      code: kind,
      severity,
    }));
    publish(this.findings, problems);
  }
}

function publish(collection: vscode.DiagnosticCollection, problems: Problem[]): void {
  collection.clear();
  collection.set(
    problems.map(({ message, source, code, severity }) => {
      const start = new vscode.Position(Math.max(source.line - 1, 0), Math.max((source.column ?? 1) - 1, 0));
      const diagnostic = new vscode.Diagnostic(new vscode.Range(start, start), message, severity);
      return [vscode.Uri.file(source.path), [Object.assign(diagnostic, { source: "LangGraph", code })]] as const;
    }),
  );
}
