/** Quick picks over a session's nodes, checkpoints, threads and messages. */
import * as vscode from "vscode";
import { END, START } from "../../protocol/names";
import type { DiagramNode, HistoryEntry, Message, ThreadSummary } from "../../protocol/client/views";
import type { Comparison } from "../../protocol/webview/messages";
import { errors } from "../errors";
import type { GraphSession } from "../debug/graph-session";
import { plain } from "../notifications";

const PREVIEW_CHARACTERS = 100;
const MINUTE = 60_000;
const UNITS = [
  ["day", 24 * 60 * MINUTE],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
] as const;

export function ago(time: string): string {
  const elapsed = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => elapsed >= length);
  if (!unit) return "just now";
  return new Intl.RelativeTimeFormat("en", { style: "short" }).format(-Math.floor(elapsed / unit[1]), unit[0]);
}

export function describeMessage({ type, content, tool_calls }: Message): string {
  const shown = content === "" && tool_calls ? tool_calls : content;
  const text = typeof shown === "string" ? shown : JSON.stringify(shown);
  return `${type}: ${text.slice(0, PREVIEW_CHARACTERS).replace(/\s+/g, " ")}`;
}

export function checkpointLabel({ step, nodes, source, graphPath }: HistoryEntry): string {
  const madeBy = source === "update" ? "edit" : nodes.join(", ") || "input";
  return `${graphPath ? `${graphPath} ` : ""}step ${step} · ${madeBy}`;
}

export async function pickNode(
  session: GraphSession,
  placeHolder: string,
  offered: (node: DiagramNode) => boolean = ({ name }) => name !== END,
): Promise<DiagramNode | undefined> {
  const { nodes } = await session.request("langgraph/diagram", {});
  const items = nodes.filter((node) => node.name !== START && offered(node));
  const chosen = await vscode.window.showQuickPick(
    items.map((node) => ({ label: plain(node.path), node })),
    { placeHolder },
  );
  return chosen?.node;
}

export function threadItem(thread: ThreadSummary): vscode.QuickPickItem & { threadId: string } {
  return {
    label: plain(thread.name ?? thread.id),
    description: `${thread.checkpoints} checkpoints · ${ago(thread.updatedAt)}`,
    detail: plain(thread.preview),
    threadId: thread.id,
  };
}

/** The newest first. With `otherThreads`, the last item leads to the checkpoints of another thread. */
export async function pickCheckpoint(
  session: GraphSession,
  placeHolder: string,
  { threadId = session.status.threadId, otherThreads = false } = {},
): Promise<Comparison["from"] | undefined> {
  const { checkpoints } = await session.request("langgraph/history", { threadId });
  if (checkpoints.length === 0) throw errors.emptyThread();
  const items: (vscode.QuickPickItem & { entry?: HistoryEntry })[] = checkpoints.toReversed().map((entry) => ({
    label: plain(checkpointLabel(entry)),
    description: plain(entry.summary) + (entry.id === session.status.cursorId ? " (cursor)" : ""),
    entry,
  }));
  if (otherThreads) items.push({ label: "$(list-tree) Another thread…", alwaysShow: true });
  const chosen = await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  if (!chosen) return undefined;
  if (chosen.entry) {
    const prefix = threadId === session.status.threadId ? "" : `thread ${threadId} `;
    return { threadId, checkpointId: chosen.entry.id, label: prefix + checkpointLabel(chosen.entry) };
  }
  const { threads } = await session.request("langgraph/threads", {});
  const thread = await vscode.window.showQuickPick(threads.map(threadItem), { placeHolder: "Choose the thread" });
  return thread && pickCheckpoint(session, placeHolder, { threadId: thread.threadId, otherThreads });
}

/** The state key that holds the conversation. It asks only where there are several. */
export async function pickConversation(session: GraphSession): Promise<string | undefined> {
  const { keys } = await session.request("langgraph/overview", {});
  const items = keys.filter((row) => row.conversation).map(({ key }) => ({ label: plain(`${key}`), key: `${key}` }));
  if (items.length === 0) throw errors.noConversation();
  return (items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: "Choose the list" }))
    ?.key;
}
