/** The extension's settings. */
import * as vscode from "vscode";

const section = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration("langgraph");

export const settings = {
  get codeLens(): boolean {
    return section().get("codeLens", true);
  },
  get reloadOnSave(): boolean {
    return section().get("reloadOnSave", true);
  },
  get streamTokens(): boolean {
    return section().get("streamTokens", false);
  },
  /** In the user's settings, unless the workspace's would overrule those. */
  async rememberStreamTokens(isOn: boolean): Promise<void> {
    const { Global, Workspace } = vscode.ConfigurationTarget;
    const isInWorkspace = section().inspect("streamTokens")?.workspaceValue !== undefined;
    await section().update("streamTokens", isOn, isInWorkspace ? Workspace : Global);
  },
  get trace(): boolean {
    return section().get("trace", false);
  },
  get reuseModelReplies(): boolean {
    return section().get("reuseModelReplies", false);
  },
};
