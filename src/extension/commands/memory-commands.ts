/** The palette's ways to shorten a conversation. Each shows what would go before anything does. */
import * as vscode from "vscode";
import type { Removal } from "../../protocol/client/requests";
import type { GraphSession } from "../debug/graph-session";
import { confirm, inform, plain } from "../notifications";
import { describeMessage, pickConversation } from "./pickers";

const LISTED_MESSAGES = 8;

async function removeAfterPreview(remove: (preview: boolean) => Promise<Removal>): Promise<void> {
  const { removed, messages, mends = [], note } = await remove(true);
  if (removed.length + mends.length === 0) return void inform(note ?? "There is no message to remove.");
  const lines = messages.slice(0, LISTED_MESSAGES).map(describeMessage);
  if (removed.length > lines.length) lines.push(`and ${removed.length - lines.length} more`);
  const removal = removed.length === 1 ? "Remove this message?" : `Remove these ${removed.length} messages?`;
  const question = removed.length === 0 ? "Repair the conversation?" : removal;
  const detail = [...lines, ...mends, ...(note ? [note] : [])].join("\n");
  if (await confirm(question, detail, mends.length > 0 ? "Repair" : "Remove")) await remove(false);
}

export async function removeMessages(session: GraphSession): Promise<void> {
  const checkpointId = session.status.cursorId;
  const key = await pickConversation(session);
  if (key === undefined) return;
  const { rows } = await session.request("langgraph/messages", { checkpointId, key });
  const items = rows.map(({ message }) => ({ label: plain(describeMessage(message)), id: message.id }));
  const chosen = await vscode.window.showQuickPick(items, { canPickMany: true, placeHolder: "Choose what to remove" });
  if (!chosen) return;
  const ids = chosen.map(({ id }) => id);
  await removeAfterPreview((preview) =>
    session.request("langgraph/removeMessages", { ids, checkpointId, key, preview }),
  );
}

export async function trimMessages(session: GraphSession): Promise<void> {
  const checkpointId = session.status.cursorId;
  const key = await pickConversation(session);
  if (key === undefined) return;
  const answer = await vscode.window.showInputBox({
    prompt: "How many of the last messages to keep. Leading system messages stay too.",
    validateInput: (text) => (/^\s*\d+\s*$/.test(text) ? undefined : "Enter a whole number."),
  });
  if (answer === undefined) return;
  const keep = Number(answer);
  await removeAfterPreview((preview) =>
    session.request("langgraph/trimMessages", { keep, checkpointId, key, preview }),
  );
}

export async function applyToConversation(
  session: GraphSession,
  request: "langgraph/clearMessages" | "langgraph/repairMessages",
): Promise<void> {
  const checkpointId = session.status.cursorId;
  const key = await pickConversation(session);
  if (key !== undefined)
    await removeAfterPreview((preview) => session.request(request, { checkpointId, key, preview }));
}
