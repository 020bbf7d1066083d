/** The model call that covers the tabs. The cursor stays where it is. */
import { computed, signal } from "@preact/signals";
import { act, failure } from "../../shared/host";
import { status } from "../../shared/session";

export interface OpenedCall {
  checkpointId: string;
  callId: string;
  /** Why this call is shown, where that is not plain. */
  note?: string;
  /** The page is for sending it again. */
  isTried?: boolean;
}

export const openedCall = signal<OpenedCall>();

computed(() => `${status.value?.threadId} ${status.value?.cursorId}`).subscribe(() => (openedCall.value = undefined));

export async function openCallOf(message: { checkpointId: string; key: string; messageId: string }): Promise<void> {
  const found = await act("langgraph/callOfMessage", message);
  if (!found) return;
  const { callId, isExact } = found;
  if (callId === undefined) {
    failure.value = { message: "No recorded model call made this message. Who Wrote This shows where it came from." };
    return;
  }
  const note = isExact
    ? undefined
    : "No model gave exactly this message. This is the last call of the step that wrote it.";
  openedCall.value = { checkpointId: message.checkpointId, callId, note };
}
