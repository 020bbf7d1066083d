/** The palette's ways to shorten a conversation. Each shows what would go before anything does. */
import * as vscode from "vscode";
import type { Removal, RequestInput } from "../../protocol/client/requests";
import { inParentsText } from "../../protocol/client/wording";
import type { GraphSession } from "../debug/graph-session";
import { inform, plain } from "../notifications";
import { ask, pickMany } from "../quick-input";
import { describeMessage } from "./descriptions";
import { pickConversation } from "./pickers";

const LISTED_MESSAGES = 8;

type Options = Pick<RequestInput<"langgraph/repairMessages">, "preview" | "withParents" | "waiting">;
type Remove = (options: Options) => Promise<Removal>;

async function removeAfterPreview(session: GraphSession, remove: Remove): Promise<void> {
  const { stopId } = session.status;
  const { removed, messages, mends = [], note, waiting, inParents } = await remove({ preview: true });
  const isChange = removed.length + mends.length > 0;
  if (!isChange && !waiting) return void inform(note ?? "There is no message to remove.");
  const lines = messages.slice(0, LISTED_MESSAGES).map(describeMessage);
  if (removed.length > lines.length) lines.push(`and ${removed.length - lines.length} more`);
  const removal = removed.length === 1 ? "Remove this message?" : `Remove these ${removed.length} messages?`;
  const question = removed.length === 0 ? "Repair the conversation?" : removal;
  const detail = [...lines, ...mends, note, inParents && inParentsText(inParents, removed.length)].filter(Boolean);

  const verb = mends.length > 0 || waiting ? "Repair" : "Remove";
  const choices = new Map<string, () => Promise<unknown>>();
  if (inParents) choices.set(`${verb} Everywhere`, () => remove({ withParents: true }));
  if (isChange) choices.set(inParents ? "Only in the Subgraph" : verb, () => remove({}));
  if (waiting) {
    if (!isChange) choices.set("Run the Call", () => session.act(waiting.areNext ? "next" : "continue", { stopId }));
    choices.set("Drop It", () => remove({ waiting: "drop", withParents: true }));
    choices.set("Give It an Error Result", () => remove({ waiting: "fail", withParents: true }));
  }
  const options = { modal: true, detail: detail.join("\n") };
  await choices.get((await vscode.window.showWarningMessage(question, options, ...choices.keys())) ?? "")?.();
}

export async function removeMessages(session: GraphSession): Promise<void> {
  const checkpointId = session.status.cursorId;
  const key = await pickConversation(session);
  if (key === undefined) return;
  const { rows } = await session.request("langgraph/messages", { checkpointId, key });
  const items = rows.map(({ message }) => ({ label: plain(describeMessage(message)), id: message.id }));
  const chosen = await pickMany(items, { placeHolder: "Choose what to remove" });
  if (!chosen) return;
  const ids = chosen.map(({ id }) => id);
  await removeAfterPreview(session, (options) =>
    session.request("langgraph/removeMessages", { ids, checkpointId, key, ...options }),
  );
}

export async function trimMessages(session: GraphSession): Promise<void> {
  const checkpointId = session.status.cursorId;
  const key = await pickConversation(session);
  if (key === undefined) return;
  const answer = await ask({
    prompt: "How many of the last messages to keep. Leading system messages stay too.",
    validateInput: (text) => (/^\s*\d+\s*$/.test(text) ? undefined : "Enter a whole number."),
  });
  if (answer === undefined) return;
  const keep = Number(answer);
  await removeAfterPreview(session, (options) =>
    session.request("langgraph/trimMessages", { keep, checkpointId, key, ...options }),
  );
}

export async function applyToConversation(
  session: GraphSession,
  request: "langgraph/clearMessages" | "langgraph/repairMessages",
): Promise<void> {
  const checkpointId = session.status.cursorId;
  const key = await pickConversation(session);
  if (key !== undefined)
    await removeAfterPreview(session, (options) => session.request(request, { checkpointId, key, ...options }));
}
