/** The editor tab that holds the diagram, and its place among the editor groups. */
import * as vscode from "vscode";
import type { SourceLocation } from "../protocol/graph";
import type { WebviewHost } from "./webview-host";

export const PANEL_TYPE = "langgraph.graph";

const { executeCommand } = vscode.commands;

export class GraphPanel implements vscode.WebviewPanelSerializer {
  private panel?: vscode.WebviewPanel;
  private title = "Graph";

  constructor(
    private readonly host: WebviewHost,
    private readonly extensionUri: vscode.Uri,
  ) {}

  show(): void {
    if (this.panel) return this.panel.reveal();
    const options = { retainContextWhenHidden: true };
    this.adopt(vscode.window.createWebviewPanel(PANEL_TYPE, this.title, vscode.ViewColumn.Active, options));
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  setTitle(title: string): void {
    this.title = title;
    if (this.panel) this.panel.title = title;
  }

  /** Whether a file that VS Code opens by itself would leave the diagram in view. */
  hasRoomForSource(): boolean {
    return !this.panel?.visible || (this.isAlone() && vscode.window.tabGroups.all.length > 1);
  }

  /**
   * Gives the diagram a locked group of its own, in which VS Code opens nothing else, and returns the column for
   * text. A lock alone would not do: a file that has a tab in a locked group still opens there.
   */
  async makeRoom(): Promise<vscode.ViewColumn> {
    const { panel } = this;
    if (!panel?.visible) return vscode.ViewColumn.Active;
    const wasSingle = vscode.window.tabGroups.all.length === 1;
    panel.reveal();
    if (!this.isAlone()) {
      await executeCommand("workbench.action.newGroupRight");
      await executeCommand("workbench.action.focusLeftGroup");
      await executeCommand("workbench.action.moveEditorToRightGroup");
    }
    await executeCommand("workbench.action.lockEditorGroup");
    if (wasSingle && vscode.window.tabGroups.all.length === 1) return vscode.ViewColumn.Beside;
    return vscode.window.tabGroups.all.find((group) => group !== this.group())?.viewColumn ?? vscode.ViewColumn.Beside;
  }

  async openSource({ path, line, column = 1 }: SourceLocation): Promise<void> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(path));
    const position = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
    const selection = new vscode.Range(position, position);
    await vscode.window.showTextDocument(document, { viewColumn: await this.makeRoom(), selection });
  }

  private group(): vscode.TabGroup | undefined {
    return vscode.window.tabGroups.all.find(({ tabs }) =>
      tabs.some(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(PANEL_TYPE)),
    );
  }

  private isAlone(): boolean {
    return this.group()?.tabs.length === 1;
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "activity.svg");
    panel.onDidDispose(() => (this.panel = undefined));
    this.host.attach(panel);
  }
}
