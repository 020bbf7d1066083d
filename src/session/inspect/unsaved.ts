/** The values that nodes get and no checkpoint holds: untracked ones, and the defaults of the state's class. */
import type { Unsaved, ValueRow } from "../../protocol/client/views";
import { AGENT_ANSWER } from "../../protocol/limits";
import type { Fields, Value } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { fieldsOf, isAbsent, mapValues } from "../../values/forms";
import type { Level } from "../position";
import { rowOf } from "./tree";

const GONE: Value = { $lg: "opaque", label: "not kept", value: "[not kept]", lossy: true };

export interface UnsavedValues {
  fields: Fields;
  kinds: Record<string, Unsaved>;
}

export function unsavedAt(thread: Thread, level: Level | undefined): UnsavedValues {
  if (!level) return { fields: {}, kinds: {} };
  const { id, seedId = id, state, untracked: keys = [], defaults: hash } = level.checkpoint;
  const seen = thread.untracked.get(seedId) ?? {};
  const answer = (level.execution ?? thread.execution(id)).bookkeeping?.[AGENT_ANSWER];
  const shownOf = (entries: [string, Value][]): Fields =>
    Object.fromEntries(entries.filter(([key, value]) => !Object.hasOwn(state, key) && !isAbsent(value)));
  // An underscore is how LangChain's middleware marks what it keeps for itself.
  const untracked = shownOf([
    ...keys.filter((key) => !key.startsWith("_")).map((key): [string, Value] => [key, seen[key] ?? GONE]),
    ...(answer == null ? [] : [[AGENT_ANSWER, answer] as [string, Value]]),
  ]);
  const defaults = shownOf(Object.entries((hash && fieldsOf(thread.values.read(hash))) || {}));
  return {
    fields: { ...defaults, ...untracked },
    kinds: { ...mapValues(defaults, () => "default" as const), ...mapValues(untracked, () => "untracked" as const) },
  };
}

export function unsavedRows(thread: Thread, level: Level | undefined): ValueRow[] {
  const { fields, kinds } = unsavedAt(thread, level);
  return Object.entries(fields).map(([key, value]) => ({
    ...rowOf(thread.values, { key, read: () => value }),
    lossy: true,
    unsaved: kinds[key],
  }));
}
