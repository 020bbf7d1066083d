/** The state is what nodes get. A few channels save more around that, and LangGraph has to be given their own form. */
import { UserError } from "../protocol/errors";
import type { Hash, Value } from "../protocol/values";
import { areAlike } from "../values/alike";
import { contentOf, fieldsOf, mapValues } from "../values/forms";
import { inlined, mapMembers, split } from "../values/inline";
import type { Change, Draft } from "./edit/draft";
import { checkpointOf, stateKeys, type Scene } from "./scene";

/** For a call beside the run. */
export function asSaved(scene: Scene, state: Record<string, Hash>): Record<string, Hash> {
  const checkpoint = checkpointOf(scene);
  const saved = scene.thread.channelsOf(checkpoint);
  return mapValues(state, (hash, key) => (hash === checkpoint.state[key] ? (saved[key] ?? hash) : hash));
}

/** The edited keys that are saved in another form, in that form. An undo has it already. */
export function savedFormsOf(scene: Scene, draft: Draft, { channels, restores }: Change): Record<string, Hash> {
  const checkpoint = checkpointOf(scene);
  const saved = scene.thread.channelsOf(checkpoint);
  const forms: Record<string, Hash> = {};
  for (const key of restores === undefined ? stateKeys(scene) : []) {
    const [old, next, whole] = [checkpoint.state[key], channels[key], saved[key]];
    if (next === undefined || whole === undefined || whole === old) continue;
    const open = (hash: Hash): Value => inlined(draft.values.read(hash), draft.values.read);
    const form = next === old ? open(whole) : old && replacedIn(draft, open(whole), open(old), open(next));
    if (!form) {
      throw new UserError(
        "own-channel",
        `"${key}" has a channel that works its value out from something else, so it cannot be edited. Nothing was changed. Edit what its writer reads, and run that node again.`,
      );
    }
    forms[key] = draft.addValue(split(form, draft.addBlob, new Map(), true));
  }
  return forms;
}

/** Wherever it occurs: a topic's items are also those that it has seen. */
function replacedIn({ values }: Draft, whole: Value, old: Value, next: Value): Value | undefined {
  const pair = contentOf(whole);
  const isFlagged = Array.isArray(pair) && pair.length === 2 && pair[1] === true;
  if (isFlagged && areAlike(values.read, pair[0]!, old)) {
    return pair === whole ? [next, true] : mapMembers(whole, () => [next, true]);
  }
  // A number may equal a part by chance, as a mean does a count.
  if (!Array.isArray(contentOf(old)) && !fieldsOf(old)) return undefined;
  let isFound = false;
  const replaced = (value: Value): Value => {
    if (!areAlike(values.read, value, old)) return mapMembers(value, replaced);
    isFound = true;
    return next;
  };
  const form = replaced(whole);
  return isFound ? form : undefined;
}
