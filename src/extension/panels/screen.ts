/** The graph panel and the state view together, kept up to date with the current session. */
import path from "node:path";
import * as vscode from "vscode";
import type { AdapterEvent, SessionState, ToWebview } from "../../protocol/webview/messages";
import { GraphPanel, PANEL_TYPE, STATE_TAB_TYPE } from "./graph-panel";
import { StateTab } from "./state-tab";
import { WebviewHost, type PageServices } from "./webview-host";

const STATE_VIEW = "langgraph.state";
const FRAME_MS = 16;

export class Screen {
  readonly graphPage: WebviewHost;
  readonly panel: GraphPanel;
  readonly stateTab: StateTab;
  private readonly statePage: WebviewHost;
  private readonly stateTabPage: WebviewHost;
  private stateView?: vscode.WebviewView;
  private gathered: AdapterEvent[] = [];

  constructor(services: PageServices) {
    this.graphPage = new WebviewHost("graph", services);
    this.statePage = new WebviewHost("state", services);
    this.panel = new GraphPanel(this.graphPage, services.extensionUri);
    this.stateTabPage = new WebviewHost("state", services);
    this.stateTab = new StateTab(this.stateTabPage, this.panel, services.extensionUri);
  }

  register(): vscode.Disposable[] {
    const resolveWebviewView = (view: vscode.WebviewView): void => {
      this.stateView = view;
      view.onDidDispose(() => (this.stateView = undefined));
      this.statePage.attach(view);
    };
    const options = { webviewOptions: { retainContextWhenHidden: true } };
    return [
      vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, this.panel),
      vscode.window.registerWebviewPanelSerializer(STATE_TAB_TYPE, this.stateTab),
      vscode.window.registerWebviewViewProvider(STATE_VIEW, { resolveWebviewView }, options),
    ];
  }

  get isStateVisible(): boolean {
    return this.stateView?.visible ?? false;
  }

  async show(): Promise<void> {
    this.panel.show();
    await this.showState();
  }

  /** Leaves the focus where it is. */
  async showState(): Promise<void> {
    if (this.stateTab.isVisible) return;
    if (this.stateView) this.stateView.show(true);
    else await vscode.commands.executeCommand(`${STATE_VIEW}.focus`, { preserveFocus: true });
  }

  /** In the state's editor tab if that is in view, else in the side bar. */
  async showInState(message: ToWebview): Promise<void> {
    await this.showState();
    (this.stateTab.isVisible ? this.stateTabPage : this.statePage).deliver(message);
  }

  showSession(session: SessionState): void {
    if (session.phase === "loading") this.panel.setTitle(path.basename(session.graph));
    if (session.phase === "ready") this.panel.setTitle(session.status.graph.name);
    this.flush();
    this.post({ kind: "session", session });
  }

  addEvent(event: AdapterEvent): void {
    if (this.gathered.push(event) === 1) setTimeout(() => this.flush(), FRAME_MS);
  }

  post(message: ToWebview): void {
    for (const page of [this.graphPage, this.statePage, this.stateTabPage]) page.post(message);
  }

  private flush(): void {
    if (this.gathered.length > 0) this.post({ kind: "events", events: this.gathered.splice(0) });
  }
}
