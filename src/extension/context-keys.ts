/** The context keys that the manifest's `when` clauses read. */
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";

const values = {
  inProject: false,
  ready: false,
  application: false,
  imported: false,
  asking: false,
  searching: false,
  noGraphs: false,
  notebooks: [] as string[],
};

export function setContext<Key extends keyof typeof values>(key: Key, value: (typeof values)[Key]): void {
  if (isDeepStrictEqual(values[key], value)) return;
  values[key] = value;
  void vscode.commands.executeCommand("setContext", `langgraph.${key}`, value);
}
