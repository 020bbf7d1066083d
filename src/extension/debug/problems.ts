/** Shows the branch's findings, and code that does not load, in the Problems view. */
import * as vscode from "vscode";
import { distinctFindings } from "../../protocol/client/findings";
import type { SourceLocation } from "../../protocol/graph";
import type { SessionState } from "../../protocol/webview/messages";
import { placeOf } from "../places";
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
  /** Placing a problem may wait for its notebook, and newer ones may come meanwhile. */
  private readonly newest = new Map<vscode.DiagnosticCollection, Problem[]>();

  constructor(private readonly sessions: Sessions) {}

  register(): vscode.Disposable[] {
    return [this.findings, this.failures, this.sessions.onDidChange((state) => this.follow(state))];
  }

  private follow(state: SessionState): void {
    const failure = this.sessions.current?.failure;
    const severity = vscode.DiagnosticSeverity.Error;
    void this.publish(
      this.failures,
      failure?.source ? [{ ...failure, source: failure.source, code: "load", severity }] : [],
    );
    if (state.phase !== "ready") {
      this.shown = "";
      return void this.publish(this.findings, []);
    }
    const { phase, threadId, diagramVersion, stopId } = state.status;
    const subject = JSON.stringify([threadId, diagramVersion, stopId]);
    if (phase === "running" || subject === this.shown) return;
    this.shown = subject;
    // It fails only if the session has ended, which clears the findings.
    this.showFindings().catch(() => undefined);
  }

  private async showFindings(): Promise<void> {
    const session = this.sessions.ready;
    const { findings } = await session.request("langgraph/findings", { onBranch: true });
    if (session !== this.sessions.current) return;
    const top = { path: session.status.graph.file, line: 1 };
    const severity = vscode.DiagnosticSeverity.Warning;
    const problems = distinctFindings(findings).map(({ message, source = top, kind }) => ({
      message,
      source,
      code: kind,
      severity,
    }));
    await this.publish(this.findings, problems);
  }

  private async publish(collection: vscode.DiagnosticCollection, problems: Problem[]): Promise<void> {
    this.newest.set(collection, problems);
    const entries = await Promise.all(
      problems.map(async ({ message, source, code, severity }): Promise<[vscode.Uri, vscode.Diagnostic[]]> => {
        const { uri, range } = await placeOf(source, this.sessions.current);
        return [uri, [Object.assign(new vscode.Diagnostic(range, message, severity), { source: "LangGraph", code })]];
      }),
    );
    if (this.newest.get(collection) !== problems) return;
    collection.clear();
    collection.set(entries);
  }
}
