/** A quick pick over a thread's checkpoints, in the timeline's words. */
import * as vscode from "vscode";
import type { HistoryEntry } from "../../protocol/client/history";
import { threadTitle } from "../../protocol/client/threads";
import { START } from "../../protocol/names";
import type { Comparison } from "../../protocol/webview/messages";
import type { GraphSession } from "../debug/graph-session";
import { errors } from "../errors";
import { plain } from "../notifications";
import { pick } from "../quick-input";
import { branchNumbers } from "./branch-numbers";
import { threadItem } from "./pickers";

type Item = vscode.QuickPickItem & { entry?: HistoryEntry };

interface Choice {
  threadId?: string;
  /** Leads each label of another thread's checkpoint. */
  prefix?: string;
  /** The checkpoint that the chosen one is to be compared with. Other threads are then offered too. */
  comparedTo?: string;
}

function checkpointLabel({ step, nodes, source, graphPath }: HistoryEntry): string {
  const madeBy =
    source === "update" ? "edit" : source === "input" ? "input" : [...new Set(nodes)].join(", ") || "start";
  return `${graphPath ? `${graphPath} ` : ""}step ${step} · ${madeBy}`;
}

/** The newest first, each with what tells it from its namesakes: its branch, and what its turn or subgraph was given. */
function itemsOf(checkpoints: HistoryEntry[], cursorId: string | undefined): Item[] {
  const branches = branchNumbers(checkpoints);
  const hasBranches = [...branches.values()].some((number) => number > 1);
  const inputs = new Map<string, string | undefined>();
  const items = checkpoints.map((entry): Item => {
    const { id, parentId, source, story, summary, createdAt } = entry;
    inputs.set(id, source === "input" ? story.input : inputs.get(parentId ?? ""));
    const told = story.happenings.map(({ text, result }) => (result ? `${text} → ${result}` : text));
    const place = [id === cursorId && "cursor", hasBranches && `branch ${branches.get(id)}`];
    const time = new Date(createdAt).toLocaleTimeString(vscode.env.language);
    return {
      label: plain(checkpointLabel(entry)),
      description: plain(told.slice(0, 3).join(" · ") || summary),
      detail: plain([...place, time, inputs.get(id)].filter(Boolean).join(" · ")),
      entry,
    };
  });
  return items.filter(({ entry }) => entry!.id === cursorId || hasRow(entry!)).reverse();
}

/** Of the bookkeeping, the timeline shows only where a turn is about to run its first node. */
function hasRow({ story, namespace, nodes, next, findings }: HistoryEntry): boolean {
  return !story.bookkeeping || findings.length > 0 || (namespace === "" && nodes.length === 0 && !next.includes(START));
}

export async function pickCheckpoint(
  session: GraphSession,
  placeHolder: string,
  { threadId = session.status.threadId, prefix = "", comparedTo }: Choice = {},
): Promise<Comparison["from"] | undefined> {
  const { checkpoints } = await session.request("langgraph/history", { threadId });
  if (checkpoints.length === 0) throw errors.emptyThread();
  const isOpen = threadId === session.status.threadId;
  const items = itemsOf(checkpoints, isOpen ? session.status.cursorId : undefined).filter(
    ({ entry }) => !isOpen || entry!.id !== comparedTo,
  );
  if (comparedTo !== undefined) items.push({ label: "$(list-tree) Another thread…", alwaysShow: true });
  const options = { placeHolder: plain(placeHolder), matchOnDescription: true, matchOnDetail: true };
  const chosen = await pick(items, options);
  if (!chosen) return undefined;
  if (chosen.entry) {
    return { threadId, checkpointId: chosen.entry.id, label: prefix + labelAmong(checkpoints, chosen.entry) };
  }
  const { threads } = await session.request("langgraph/threads", {});
  const others = threads.filter(({ id }) => id !== threadId).map((thread) => ({ ...threadItem(thread), thread }));
  if (others.length === 0) throw errors.noOtherThread();
  const { thread } = (await pick(others, { placeHolder: "Choose the thread", matchOnDescription: true })) ?? {};
  if (!thread) return undefined;
  const named = thread.id === session.status.threadId ? "" : `“${threadTitle(thread)}”, `;
  return pickCheckpoint(session, placeHolder, { threadId: thread.id, prefix: named, comparedTo });
}

/** With its branch, where the thread has several. */
export function labelAmong(checkpoints: HistoryEntry[], entry: HistoryEntry): string {
  const branches = branchNumbers(checkpoints);
  const hasBranches = [...branches.values()].some((number) => number > 1);
  return checkpointLabel(entry) + (hasBranches ? ` (branch ${branches.get(entry.id)})` : "");
}
