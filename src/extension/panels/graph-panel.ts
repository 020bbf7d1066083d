/** The editor tab that holds the diagram, and its place among the editor groups. */
import * as vscode from "vscode";
import { openPlace } from "../places";
import type { WebviewHost } from "./webview-host";

export const PANEL_TYPE = "langgraph.graph";
export const STATE_TAB_TYPE = "langgraph.stateTab";

const { executeCommand } = vscode.commands;

function isOfType(tab: vscode.Tab | undefined, type: string): boolean {
  return tab?.input instanceof vscode.TabInputWebview && tab.input.viewType.endsWith(type);
}

const isPanelTab = (tab: vscode.Tab): boolean => isOfType(tab, PANEL_TYPE);
const showsState = ({ activeTab }: vscode.TabGroup): boolean => isOfType(activeTab, STATE_TAB_TYPE);

export class GraphPanel implements vscode.WebviewPanelSerializer {
  private panel?: vscode.WebviewPanel;
  private isLocked = false;
  private title = "Graph";

  constructor(
    private readonly host: WebviewHost,
    private readonly extensionUri: vscode.Uri,
  ) {}

  show(): void {
    if (this.panel) return this.panel.reveal();
    const options = { retainContextWhenHidden: true };
    const column = showsState(vscode.window.tabGroups.activeTabGroup)
      ? vscode.ViewColumn.Beside
      : vscode.ViewColumn.Active;
    this.adopt(vscode.window.createWebviewPanel(PANEL_TYPE, this.title, column, options));
    this.leadTabsOnceOpen();
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    if (this.panel) panel.dispose();
    else this.adopt(panel);
  }

  setTitle(title: string): void {
    this.title = title;
    if (this.panel) this.panel.title = title;
  }

  get isVisible(): boolean {
    return this.panel?.visible ?? false;
  }

  get isActive(): boolean {
    return this.panel?.active ?? false;
  }

  /** Puts the diagram beside the file that has just opened, if that has covered it. */
  async uncover(): Promise<void> {
    const file = vscode.window.activeTextEditor?.document;
    if (!this.panel || this.panel.visible || !file) return;
    await vscode.window.showTextDocument(file, { viewColumn: await this.isolate(this.panel) });
  }

  /** Whether a file that VS Code opens by itself would leave the diagram and the state's tab in view. */
  hasRoomForSource(): boolean {
    if (vscode.window.tabGroups.all.some(showsState)) return false;
    return !this.panel?.visible || this.isApart();
  }

  /** The column beside the diagram, once that has a locked group of its own. It is not one that shows the state. */
  columnBeside(): vscode.ViewColumn | undefined {
    return this.groupsBeside().find((group) => !showsState(group))?.viewColumn;
  }

  /** The column in which text can open without covering the diagram. */
  async makeRoom({ evenIfCovered = false } = {}): Promise<vscode.ViewColumn> {
    if (!this.panel || !(this.panel.visible || evenIfCovered)) return vscode.ViewColumn.Active;
    // Isolating focuses the page, which on a busy machine happens after the text has opened.
    return this.columnBeside() ?? this.groupsBeside()[0]?.viewColumn ?? this.isolate(this.panel);
  }

  async open(place: vscode.Location): Promise<void> {
    await openPlace(place, await this.makeRoom());
  }

  /**
   * Gives the diagram a locked group of its own, in which VS Code opens nothing else, and returns the column for
   * text. A lock alone would not do: a file that has a tab in a locked group still opens there.
   */
  private async isolate(panel: vscode.WebviewPanel): Promise<vscode.ViewColumn> {
    const own = this.group();
    const other = vscode.window.tabGroups.all.find((group) => group !== own);
    const isShared = !this.isAlone();
    panel.reveal();
    if (isShared) await executeCommand("workbench.action.moveEditorToRightGroup");
    await executeCommand("workbench.action.lockEditorGroup");
    this.isLocked = true;
    return (isShared ? own : other)?.viewColumn ?? vscode.ViewColumn.Beside;
  }

  /** VS Code's debug toolbar floats over the middle of the row of tabs. */
  private leadTabsOnceOpen(): void {
    const { tabGroups } = vscode.window;
    const opening = tabGroups.onDidChangeTabs(() => {
      const { activeTab, tabs } = tabGroups.activeTabGroup;
      if (!activeTab || !isPanelTab(activeTab)) return;
      opening.dispose();
      const first = tabs.findIndex(({ isPinned }) => !isPinned);
      if (tabs[first] !== activeTab) void executeCommand("moveActiveEditor", { to: "position", value: first + 1 });
    });
    this.panel?.onDidDispose(() => void opening.dispose());
  }

  private group(): vscode.TabGroup | undefined {
    return vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(isPanelTab));
  }

  private groupsBeside(): vscode.TabGroup[] {
    return this.isVisible && this.isApart()
      ? vscode.window.tabGroups.all.filter((group) => group !== this.group())
      : [];
  }

  private isApart(): boolean {
    return this.isLocked && this.isAlone() && vscode.window.tabGroups.all.length > 1;
  }

  private isAlone(): boolean {
    return this.group()?.tabs.length === 1;
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "activity.svg");
    panel.onDidDispose(() => {
      // The last group outlives its last tab, and no file could open in it.
      const isLastGroup = vscode.window.tabGroups.all.length === 1;
      if (this.isLocked && isLastGroup) void executeCommand("workbench.action.unlockEditorGroup");
      this.panel = undefined;
      this.isLocked = false;
    });
    this.host.attach(panel);
  }
}
