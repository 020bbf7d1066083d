/** Quick picks over a session's nodes, threads and messages. */
import * as vscode from "vscode";
import { threadTitle, type ThreadSummary } from "../../protocol/client/threads";
import { counted } from "../../protocol/counted";
import { END, START } from "../../protocol/names";
import type { DiagramNode } from "../../protocol/client/diagram";
import { errors } from "../errors";
import type { GraphSession } from "../debug/graph-session";
import { plain } from "../notifications";
import { pick } from "../quick-input";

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

export async function pickNode(
  session: GraphSession,
  placeHolder: string,
  offered: (node: DiagramNode) => boolean = ({ name }) => name !== END,
): Promise<DiagramNode | undefined> {
  const { nodes } = await session.request("langgraph/diagram", {});
  const items = nodes.filter((node) => node.name !== START && offered(node));
  const chosen = await pick(
    items.map((node) => ({ label: plain(node.path), node })),
    { placeHolder },
  );
  return chosen?.node;
}

/** What tells a thread from others of the same title. */
export function threadFacts({ id, importedFrom, updatedAt, ...thread }: ThreadSummary): string[] {
  const isNamed = threadTitle({ id, ...thread }) !== id;
  return [ago(updatedAt), ...(isNamed ? [id] : []), ...(importedFrom ? ["imported"] : [])];
}

export function threadItem(thread: ThreadSummary): vscode.QuickPickItem & { threadId: string } {
  const { id, name, preview, checkpoints } = thread;
  return {
    label: plain(threadTitle(thread)),
    description: plain([counted(checkpoints, "checkpoint"), ...threadFacts(thread)].join(" · ")),
    detail: name === undefined ? undefined : plain(preview),
    threadId: id,
  };
}

/** The state key that holds the conversation. It asks only where there are several. */
export async function pickConversation(session: GraphSession): Promise<string | undefined> {
  const { keys } = await session.request("langgraph/overview", {});
  const items = keys.filter((row) => row.conversation).map(({ key }) => ({ label: plain(`${key}`), key: `${key}` }));
  if (items.length === 0) throw errors.noConversation();
  return (items.length === 1 ? items[0] : await pick(items, { placeHolder: "Choose the list" }))?.key;
}
