/** Where a prompt is not the conversation that its node was given. */
import type { Hash } from "../../../protocol/values";
import type { CallRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import { Sameness } from "../../calls/sameness";
import { conversationKeys, isRealMessage } from "../../conversation";
import type { Secrets } from "../../credentials/secrets";
import { promptOf } from "./prompt";

/** The system prompt aside. Both are empty for a node with no conversation, and for a call that a tool made. */
export function promptAgainstState(
  thread: Thread,
  call: CallRecord,
  secrets: Secrets,
): { added: Hash[]; leftOut: Hash[] } {
  const { values } = thread;
  const execution = thread.findExecution(call.executionId ?? "");
  const state =
    execution && call.callKind === "model" && !call.isInTool ? thread.checkpoint(execution.checkpointId).state : {};
  const [key] = conversationKeys(values, state);
  const held = (key === undefined ? [] : values.items(state[key])!).filter((hash) =>
    isRealMessage(values.brief.read(hash)),
  );
  if (held.length === 0) return { added: [], leftOut: [] };
  const sameness = new Sameness(values, secrets);
  const { items, leading } = promptOf(values, call);
  const without = (some: Hash[], others: Hash[]): Hash[] => {
    const digests = new Set(others.map((hash) => sameness.ofMessages(hash)));
    return some.filter((hash) => !digests.has(sameness.ofMessages(hash)));
  };
  return { added: without(items.slice(leading), held), leftOut: without(held, items) };
}
