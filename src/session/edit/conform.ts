/** Turns typed JSON into the values to store: laid over the old ones, with the types that the user's code declares. */
import { isDeepStrictEqual } from "node:util";
import type { ConformParams } from "../../protocol/runner/conform";
import type { Fields, JsonObject, Value } from "../../protocol/values";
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
  const known: KnownItems = new Map();
  const { read } = scene.thread.values;
  const isWhole = place.of === "state";
  const old = (key: string): Value | undefined => (Object.hasOwn(stored, key) ? stored[key] : undefined);
  const before = mapValues(
    only(stored, (key) => Object.hasOwn(typed, key)),
    (value) => inlined(value, read, known),
  );
  // What is merged still has literals, so its blobs must not reach the store.
  const scratch = new Draft(scene.thread.values);
  const merged = mapValues(typed, (json, key) =>
    inlined((isWhole ? mergeWhole : merge)(scratch, old(key), checkDepth(json)), scratch.values.read),
  );

  const isJudged = (key: string): boolean => !holdsMessages(scene, old(key));
  const changed = only(changedKeys(draft.values, before, merged), isJudged);
  if (Object.keys(changed).length > 0) {
    const others = mapValues(
      only(stored, (key) => !Object.hasOwn(typed, key) && isJudged(key)),
      (value) => inlined(value, read),
    );
    const values = { ...others, ...only(merged, isJudged) };
    Object.assign(
      merged,
      await conformedBy(target, { ...place, values, before: only(before, isJudged), changed }, tell),
    );
  }
  return mapValues(merged, (value, key) => {
    const final = settled(target, value, [key]);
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
