/** The extension's entry point. Activation registers, and looks for kept threads. It starts no process. */
import type * as vscode from "vscode";
import { registerCodeLens } from "./launch/code-lens";
import { watchProject } from "./launch/in-project";
import { tellOfHeldCalls } from "./commands/application-commands";
import { registerMcpServer } from "./commands/coding-agents";
import { registerCommands } from "./commands/commands";
import { answerCall } from "./commands/editor-actions";
import { LineSessions } from "./debug/line-sessions";
import { Problems } from "./debug/problems";
import { reloadOnSave } from "./debug/reloader";
import { registerNotebookToolbar } from "./notebooks/graphs";
import { ReloadOnEdit } from "./notebooks/reload-on-edit";
import { followOpenThread } from "./threads/follow-open";
import { Workbench } from "./workbench";

export function activate(context: vscode.ExtensionContext): void {
  const bench: Workbench = new Workbench(context, (call) => answerCall(bench, call));
  context.subscriptions.push(
    ...bench.register(),
    ...registerCommands(bench),
    ...registerMcpServer(bench),
    registerCodeLens(),
    ...watchProject(),
    ...new LineSessions(bench).register(),
    ...new Problems(bench.sessions).register(),
    reloadOnSave(bench.sessions),
    followOpenThread(bench.sessions),
    tellOfHeldCalls(bench),
    ...new ReloadOnEdit(bench.sessions).register(),
    ...registerNotebookToolbar(),
  );
}
