/** Turns typed JSON into the values to store: laid over the old ones, with the types that the user's code declares. */
import { isDeepStrictEqual } from "node:util";
import type { ConformParams } from "../../protocol/runner/conform";
import type { Fields, Hash, JsonObject, Value } from "../../protocol/values";
import { listItems, writeList } from "../../values/blobs";
import { inlined, split, type KnownItems } from "../../values/inline";
import { isListNode, mapValues } from "../../values/forms";
import { isRealMessage } from "../conversation";
import { checkDepth } from "../input";
import type { Scene } from "../scene";
import { conformedBy } from "../typed/declared-types";
import { settled } from "../typed/numbers";
import { changedKeys } from "./changed";
import { Draft, type Edit } from "./draft";
import { merge, mergeWhole } from "./merge";

export interface Edited extends Pick<ConformParams, "path" | "of"> {
  /** All keys, as they are stored. */
  stored: Fields;
  typed: JsonObject;
}

/** The typed keys. One that has not changed is the very value that was stored. */
export async function editedFields({ stored, typed, ...place }: Edited, ...edit: Parameters<Edit>): Promise<Fields> {
  const [scene, draft, target, tell] = edit;
  const isWhole = place.of === "state";
  const old = (key: string): Value | undefined => (Object.hasOwn(stored, key) ? stored[key] : undefined);
  // What is merged still has literals, so its blobs must not reach the store.
  const scratch = new Draft(scene.thread.values);
  const { read } = scratch.values;
  const merged = mapValues(typed, (json, key) => (isWhole ? mergeWhole : merge)(scratch, old(key), checkDepth(json)));

  const known: KnownItems = new Map();
  const inline = (fields: Fields, isKept: (key: string) => boolean, items?: KnownItems): Fields =>
    mapValues(only(fields, isKept), (value) => inlined(value, read, items));
  const isChat = (key: string): boolean => holdsMessages(scene, old(key));
  const isJudged = (key: string): boolean => Object.hasOwn(merged, key) && merged[key] !== old(key) && !isChat(key);
  const [before, after] = [inline(stored, isJudged, known), inline(merged, isJudged)];
  const changed = changedKeys(draft.values, before, after);
  if (Object.keys(changed).length > 0) {
    const values = { ...inline(stored, (key) => !isJudged(key) && !isChat(key)), ...after };
    Object.assign(after, await conformedBy(target, { ...place, values, before, changed }, tell));
  }

  return mapValues(merged, (value, key) => {
    if (value === old(key)) return value;
    if (isChat(key) && isListNode(value)) {
      // A conversation is long, so only its new items are gone through.
      const storedItem = (item: Hash, at: number): Hash =>
        scratch.blobs.has(item)
          ? draft.addValue(split(settled(target, inlined(read(item), read), [key, at]), draft.addBlob, known))
          : item;
      return writeList(listItems(value, read).map(storedItem), draft.addBlob);
    }
    const final = settled(target, isJudged(key) ? after[key]! : inlined(value, read), [key]);
    return isDeepStrictEqual(final, before[key]) ? old(key)! : split(final, draft.addBlob, known, isWhole);
  });
}

/** Its ends decide, so that a long list is not read for it. */
function holdsMessages({ thread: { values } }: Scene, value: Value | undefined): boolean {
  if (!isListNode(value) || value.length === 0) return false;
  const end = (node: Value, at: number): Value =>
    isListNode(node) && node.refs.length > 0 ? end(values.read(node.refs.at(at)!), at) : node;
  return isRealMessage(end(value, 0)) || isRealMessage(end(value, -1));
}

function only<Member>(record: Record<string, Member>, isKept: (key: string) => boolean): Record<string, Member> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => isKept(key)));
}
