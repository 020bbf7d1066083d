/** The context keys that the manifest's `when` clauses read. */
import * as vscode from "vscode";

const values = { ready: false, imported: false, searching: false, noGraphs: false };

export function setContext(key: keyof typeof values, value: boolean): void {
  if (values[key] === value) return;
  values[key] = value;
  void vscode.commands.executeCommand("setContext", `langgraph.${key}`, value);
}
