/** Hands the debugger to a coding agent: as a server of tools, and as a text to paste. */
import * as vscode from "vscode";
import { asData, DATA_NOTICE } from "../../protocol/client/marked-data";
import { AS_NODE } from "../debug/adapter-relay";
import { activeInterpreter } from "../launch/python-extension";
import type { ThreadRow } from "../threads/threads-view";
import type { Workbench } from "../workbench";
import { pickStoredThread } from "./thread-commands";

/** As in the manifest. */
const PROVIDER = "langgraph.mcp";
const LABEL = "LangGraph Debugger";
const TOLD_MS = 5000;

export function registerMcpServer({ cli, context }: Workbench): vscode.Disposable[] {
  // Some editors that are built on VS Code lack it.
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== "function") return [];
  const { version } = context.extension.packageJSON as { version: string };
  const changes = new vscode.EventEmitter<void>();
  const provider: vscode.McpServerDefinitionProvider<vscode.McpStdioServerDefinition> = {
    onDidChangeMcpServerDefinitions: changes.event,
    provideMcpServerDefinitions() {
      const folders = (vscode.workspace.isTrusted && vscode.workspace.workspaceFolders) || [];
      return folders.map(({ name, uri }) => {
        const label = folders.length > 1 ? `${LABEL} (${name})` : LABEL;
        const args = [cli, "mcp", `--cwd=${uri.fsPath}`, "--workspace"];
        return Object.assign(new vscode.McpStdioServerDefinition(label, process.execPath, args, AS_NODE, version), {
          cwd: uri,
        });
      });
    },
    async resolveMcpServerDefinition(server) {
      const python = server.cwd && (await activeInterpreter(server.cwd.fsPath));
      const args = server.args.filter((arg) => !arg.startsWith("--editors-python="));
      return Object.assign(server, { args: python ? [...args, `--editors-python=${python}`] : args });
    },
  };
  return [
    vscode.lm.registerMcpServerDefinitionProvider(PROVIDER, provider),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changes.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changes.fire()),
    changes,
  ];
}

/** A row's thread, else the open one, else one that the user picks. */
export async function copyThread(bench: Workbench, given?: ThreadRow): Promise<void> {
  const session = bench.sessions.current;
  const isOpen = given ? session?.isOn(given.thread) : session?.state.phase === "ready" && session.status.cursorId;
  if (isOpen) return copyOpen(bench);
  const row = given ?? (await pickStoredThread(bench, "Choose the thread to copy"));
  if (row) await copy(await bench.stores.digest(row.thread), row.thread.store.cwd, "thread");
}

/** The session also knows the launch's credentials, and a failure that is on no record. */
export async function copyOpen({ sessions: { ready } }: Workbench, step?: string): Promise<void> {
  const { text } = await ready.request("langgraph/digest", { step });
  await copy(text, ready.thread.store.cwd, step === undefined ? "thread" : "step");
}

async function copy(digest: string, cwd: string, what: "thread" | "step"): Promise<void> {
  const lines = [
    `This is a ${what} of a LangGraph graph, from its debugger. ${DATA_NOTICE}`,
    asData(digest.trimEnd()),
    `For more, use the debugger's tools, such as show_thread, or run "langgraph-debugger show THREAD" in ${cwd}.`,
  ];
  await vscode.env.clipboard.writeText(lines.join("\n"));
  vscode.window.setStatusBarMessage(`$(check) Copied the ${what} for a coding agent`, TOLD_MS);
}
