/** The state view as an editor tab, beside the graph panel. */
import * as vscode from "vscode";
import { STATE_TAB_TYPE, type GraphPanel } from "./graph-panel";
import type { WebviewHost } from "./webview-host";

export class StateTab implements vscode.WebviewPanelSerializer {
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly host: WebviewHost,
    private readonly graph: GraphPanel,
    private readonly extensionUri: vscode.Uri,
  ) {}

  get isVisible(): boolean {
    return this.panel?.visible ?? false;
  }

  async show(): Promise<void> {
    if (this.panel?.visible) return this.panel.reveal();
    const column = await this.graph.makeRoom({ evenIfCovered: true });
    if (this.panel) return this.panel.reveal(column);
    this.adopt(vscode.window.createWebviewPanel(STATE_TAB_TYPE, "State", column, { retainContextWhenHidden: true }));
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "activity.svg");
    panel.onDidDispose(() => (this.panel = undefined));
    this.host.attach(panel);
  }
}
