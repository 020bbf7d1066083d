/** Which messages of a call are as in the call before, and which are new, gone or changed. */
import { diffArrays } from "diff";
import type { MessageRun } from "../../../protocol/client/model-calls";
import type { Hash } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { fieldsOf } from "../../../values/forms";
import type { Sameness } from "../../calls/sameness";
import type { Prompt } from "./prompt";

export type BareRun = Omit<MessageRun, "messages" | "before">;
type Span = Pick<MessageRun, "kind" | "count">;

const PATIENCE_MS = 500;

export function messageRuns(values: Values, sameness: Sameness, before: Prompt, after: Prompt): BareRun[] {
  const [old, now] = [before.items.slice(before.leading), after.items.slice(after.leading)];
  // Equal hashes need no reading, and most calls only add to the one before.
  let shared = 0;
  while (shared < old.length && old[shared] === now[shared]) shared++;
  const nameOf = (item: Hash): string => {
    const { tool_call_id, id, additional_kwargs } = fieldsOf(values.read(item)) ?? {};
    // LangChain.js gives a summary the id of the first message that it replaces.
    if (fieldsOf(additional_kwargs ?? null)?.lc_source === "summarization") return "the summary";
    return [tool_call_id, id].find((name) => typeof name === "string") ?? item;
  };
  const byName = (gone: Hash[], added: Hash[]): Span[] => aligned(gone, added, nameOf, "changed", replaced);
  const byContent = aligned(old.slice(shared), now.slice(shared), (item) => sameness.ofMessages(item), "same", byName);

  const runs: BareRun[] = [];
  let [startBefore, start] = [before.leading, after.leading];
  for (const { kind, count } of [{ kind: "same", count: shared } as const, ...byContent]) {
    if (runs.at(-1)?.kind === kind) runs.at(-1)!.count += count;
    else if (count > 0) runs.push({ kind, start, startBefore, count });
    if (kind !== "added") startBefore += count;
    if (kind !== "removed") start += count;
  }
  return runs;
}

function replaced(gone: Hash[], added: Hash[]): Span[] {
  return [
    { kind: "removed", count: gone.length },
    { kind: "added", count: added.length },
  ];
}

/** Those with equal keys are of `kind`. `between` judges each stretch of the others. */
function aligned(
  old: Hash[],
  now: Hash[],
  keyOf: (item: Hash) => string,
  kind: Span["kind"],
  between: (gone: Hash[], added: Hash[]) => Span[],
): Span[] {
  const hasBoth = old.length > 0 && now.length > 0;
  const parts = hasBoth && diffArrays(old.map(keyOf), now.map(keyOf), { timeout: PATIENCE_MS });
  if (!parts) return between(old, now);
  const spans: Span[] = [];
  let [oldFrom, oldTo, from, to] = [0, 0, 0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) {
      spans.push(...between(old.slice(oldFrom, oldTo), now.slice(from, to)), { kind, count });
      [oldFrom, from] = [oldTo + count, to + count];
    }
    if (!added) oldTo += count;
    if (!removed) to += count;
  }
  return [...spans, ...between(old.slice(oldFrom), now.slice(from))];
}
