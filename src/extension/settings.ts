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
  get reuseModelReplies(): boolean {
    return section().get("reuseModelReplies", false);
  },
};
