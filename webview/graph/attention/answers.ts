/**
 * What the user has typed and decided for each open question. It outlives the card, which goes whenever the cursor
 * moves or the graph runs, and holds only for the values that the question had.
 */
import { signal } from "@preact/signals";
import type { InterruptView } from "../../../src/protocol/client/views";
import type { Json } from "../../../src/protocol/values";
import type { Decision } from "./tool-approval";

export interface CallDraft {
  kind: Exclude<Decision["type"], "approve" | "ignore">;
  /** Nothing until the user types. */
  text?: string;
}

export interface Work {
  format: "Text" | "JSON";
  text: string;
  /** It waits for the answers to the other questions. */
  answer?: Json;
  /** The user writes the answer to a tool approval as JSON. */
  isByHand?: boolean;
  /** Of a tool approval, by the index of the call. */
  decisions: Record<number, Decision | undefined>;
  drafts: Record<number, CallDraft | undefined>;
  /** Something that was decided on other values is gone. */
  isDropped?: boolean;
}

const NO_WORK: Work = { format: "Text", text: "", decisions: {}, drafts: {} };
const kept = signal<Record<string, { asked: string; work: Work } | undefined>>({});

const askedBy = ({ value, outdated = false }: InterruptView): string => JSON.stringify([value, outdated]);

/** Typed words stay. Typed arguments are old values too. */
function withoutDecisions({ format, text, answer, decisions, drafts, isDropped }: Work): Work {
  const hasEdits = Object.values(drafts).some((draft) => draft?.kind === "edit" && draft.text !== undefined);
  const fresh = Object.entries(drafts).map(([index, draft]) => [
    index,
    draft?.kind === "edit" ? { kind: "edit" } : draft,
  ]);
  const hasDecided = answer !== undefined || Object.values(decisions).some(Boolean);
  return {
    format,
    text,
    decisions: {},
    drafts: Object.fromEntries(fresh),
    isDropped: isDropped || hasDecided || hasEdits,
  };
}

export function workOn(question: InterruptView): Work {
  const entry = kept.value[question.id];
  if (!entry) return NO_WORK;
  return entry.asked === askedBy(question) ? entry.work : withoutDecisions(entry.work);
}

export function changeWork(question: InterruptView, change: Partial<Work>): void {
  const work = { ...workOn(question), ...change };
  kept.value = { ...kept.value, [question.id]: { asked: askedBy(question), work } };
}

export function forgetWork(ids: string[]): void {
  kept.value = Object.fromEntries(Object.entries(kept.value).filter(([id]) => !ids.includes(id)));
}
