/** Imports a thread that the user's application has stored, and writes a repaired state back to it. */
import * as vscode from "vscode";
import { GRAPH_SOURCE } from "../../protocol/names";
import { isServerAddress } from "../../protocol/server-address";
import type { KnownServers } from "../launch/known-servers";
import { errors } from "../errors";
import type { GraphSession } from "../debug/graph-session";
import { confirm, inform, plain, withProgress } from "../notifications";
import { ask, pick } from "../quick-input";
import { describeChange } from "./descriptions";
import { ago } from "./pickers";
import { askAddress, pickServerThread } from "./server-threads";

const LISTED_CHANGES = 14;

async function pickSource(session: GraphSession, servers: KnownServers): Promise<string | undefined> {
  const own = { label: "The graph's own checkpointer", detail: "Whatever the graph is compiled with" };
  const file = { label: "A checkpoints SQLite file…", detail: "Written by LangGraph's SqliteSaver" };
  const server = { label: "A LangGraph Server…", detail: "A deployment, or langgraph dev" };
  const chosen = await pick([own, file, server], { placeHolder: "Where are the threads stored?" });
  if (chosen === server) return askAddress(servers);
  if (chosen !== file) return chosen && GRAPH_SOURCE;
  const defaultUri = vscode.Uri.file(session.status.graph.cwd);
  return (await vscode.window.showOpenDialog({ defaultUri, title: "Choose the checkpoints file" }))?.[0]?.fsPath;
}

async function pickThread(session: GraphSession, source: string): Promise<string | undefined> {
  const listing = session.request("langgraph/sourceThreads", { source });
  const { threads, isPartial } = await withProgress("Listing threads", listing);
  if (threads.length === 0) throw errors.noSourceThreads();
  const items: (vscode.QuickPickItem & { threadId?: string })[] = threads.map(({ id, checkpoints, updatedAt }) => ({
    label: plain(id),
    description: `${checkpoints} checkpoints · ${ago(updatedAt)}`,
    threadId: id,
  }));
  if (isPartial) items.push({ label: "$(edit) An older thread, by its id…", alwaysShow: true });
  const chosen = await pick(items, { placeHolder: "Choose the thread to copy" });
  return chosen && (chosen.threadId ?? ask({ prompt: "The thread's id" }));
}

export async function importApplicationThread(session: GraphSession, servers: KnownServers): Promise<void> {
  const source = await pickSource(session, servers);
  if (source === undefined) return;
  const threadId = await (isServerAddress(source) ? pickServerThread : pickThread)(session, source);
  if (!threadId) return;
  await withProgress("Importing the thread", session.request("langgraph/importThread", { source, threadId }));
}

export async function applyToSource(session: GraphSession, servers: KnownServers): Promise<void> {
  if (!(await servers.allows(session.status.importedFrom, "The stored thread"))) return;
  const checkpointId = session.status.cursorId;
  const preview = session.request("langgraph/applyToSource", { checkpointId, preview: true });
  const { source, threadId, changes, next, notices, isEmpty } = await withProgress("Reading the source", preview);
  if (isEmpty) return void inform("The source thread already has the cursor's state.");
  const all = changes.flatMap(describeChange);
  const lines = all.slice(0, LISTED_CHANGES);
  if (all.length > lines.length) lines.push(`and ${all.length - lines.length} more changes`);
  const [before, after] = [next.before, next.after].map((nodes) => nodes.join(", ") || "none");
  if (before !== after) lines.push(`Next nodes: ${before} → ${after}`);
  if (lines.length === 0)
    lines.push("The values stay as they are. What changes is the pending step: its inputs, answers or results.");
  const place = source === GRAPH_SOURCE ? "the graph's own checkpointer" : source;
  const detail = [lines.join("\n"), ...notices, `It becomes the newest checkpoint in ${place}. The earlier ones stay.`];
  if (!(await confirm(`Apply this state to thread "${threadId}"?`, detail.join("\n\n"), "Apply"))) return;
  await withProgress("Applying to the source", session.request("langgraph/applyToSource", { checkpointId }));
  void inform(`Applied. The application now has this state in thread ${threadId}.`);
}
