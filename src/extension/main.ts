/** The extension's entry point. Activation only registers: it reads no file and starts no process. */
import type * as vscode from "vscode";
import { registerCodeLens } from "./code-lens";
import { registerCommands } from "./commands";
import { LineSessions } from "./line-sessions";
import { Problems } from "./problems";
import { Reloader } from "./reloader";
import { Workbench } from "./workbench";

export function activate(context: vscode.ExtensionContext): void {
  const bench = new Workbench(context);
  context.subscriptions.push(
    ...bench.register(),
    ...registerCommands(bench),
    registerCodeLens(),
    ...new LineSessions(bench).register(),
    ...new Problems(bench.sessions).register(),
    ...new Reloader(bench.sessions, (work) => bench.attempt(work)).register(),
  );
}
