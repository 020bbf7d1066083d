/** Edits of the state's values. */
import { isDeepStrictEqual } from "node:util";
import type { ValuePath } from "../../protocol/client/views";
import { START } from "../../protocol/names";
import type { Hash, Json, JsonObject, ListNode } from "../../protocol/values";
import { factsOf } from "../../store/value-facts";
import { writeList } from "../../values/blobs";
import { isObject, mapValues, shown } from "../../values/forms";
import { conversationItems, entriesOf, isRealMessage, shownEntry, type Entry } from "../conversation";
import { sessionErrors } from "../errors";
import { shownKey } from "../inspect/state";
import { pathText } from "../inspect/tree";
import { unsavedAt } from "../inspect/unsaved";
import { checkpointOf, stateHashes, stateKeys, type Scene } from "../scene";
import { editedFields } from "./conform";
import type { Edit } from "./draft";

/** The schema's validators see the keys that an edit leaves alone too, but for larger ones and conversations. */
const LARGEST_BYSTANDER = 4_000_000;

/** A client may send the whole of `langgraph/state` back. What was only shown there must not become state. */
function withoutUnsaved({ thread, position }: Scene, given: JsonObject): JsonObject {
  const { fields, kinds } = unsavedAt(thread, position.at(-1));
  const written = Object.entries(given).filter(([key, value]) => {
    if (!Object.hasOwn(fields, key)) return true;
    if (isDeepStrictEqual(value, shown(fields[key]!, thread.values.read))) return false;
    if (kinds[key] === "untracked") throw sessionErrors.untracked(key);
    return true;
  });
  return Object.fromEntries(written);
}

export function replaceKeys(given: JsonObject): Edit {
  return async (scene, draft, ...rest) => {
    const values = withoutUnsaved(scene, given);
    const keys = stateKeys(scene);
    const unknown = Object.keys(values).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw sessionErrors.unknownKey(unknown, keys);
    const hashes = stateHashes(scene);
    const isNeeded = ([key, hash]: [string, Hash]): boolean =>
      Object.hasOwn(values, key) || factsOf(draft.values, hash).size <= LARGEST_BYSTANDER;
    const stored = mapValues(Object.fromEntries(Object.entries(hashes).filter(isNeeded)), draft.values.read);
    const { graphPath, tasks } = checkpointOf(scene);
    // A node's function may call several subgraphs, and a pending node tells which one this is.
    const nodes = [...tasks, ...(scene.shapes.at(graphPath)?.nodes ?? [])].map(({ name }) => name);
    const path = [...graphPath, nodes.find((name) => name !== START && scene.shapes.node(graphPath, name)) ?? START];
    const edited = await editedFields({ path, of: "state", stored, typed: values }, scene, draft, ...rest);
    return {
      channels: mapValues(edited, (value, key) => (value === stored[key] ? hashes[key] : draft.addValue(value))),
    };
  };
}

export function replaceValue([key, ...below]: ValuePath, value: Json): Edit {
  return (scene, ...rest) => {
    const hash = stateHashes(scene)[String(key)];
    if (unsavedAt(scene.thread, scene.position.at(-1)).kinds[String(key)] === "untracked")
      throw sessionErrors.untracked(String(key));
    const replaced = (json: Json | undefined, [step, ...deeper]: ValuePath): Json => {
      if (step === undefined) return value;
      if (Array.isArray(json) && Number(step) < json.length)
        return json.with(Number(step), replaced(json[Number(step)], deeper));
      if (isObject(json)) return { ...json, [step]: replaced(json[step], deeper) };
      throw sessionErrors.unknownPath(pathText([key!, ...below]));
    };
    const entries = entriesOf(scene.thread.values, conversationItems(scene.thread.values, hash) ?? []);
    const entry = entries[Number(below[0])];
    const isWithinMessage = below.length > 1 ? below[1] !== "id" : isObject(value) && value.id === entry?.id;
    if (
      entry &&
      isWithinMessage &&
      entry.fields.id === entry.id &&
      isRealMessage(scene.thread.values.read(entry.hash))
    ) {
      const message = replaced(shownEntry(scene.thread.values, entry), below.slice(1));
      return replaceMessage(String(key), entries, entry, message)(scene, ...rest);
    }
    const current = hash === undefined ? undefined : shownKey(scene.thread.values, String(key), hash);
    return replaceKeys({ [String(key)]: replaced(current, below) })(scene, ...rest);
  };
}

/** It reads no other message, as those may have many images. */
function replaceMessage(key: string, entries: Entry[], entry: Entry, message: Json): Edit {
  return async (scene, draft, ...rest) => {
    const stored = { [key]: writeList([entry.hash], draft.addBlob) };
    const path = [...checkpointOf(scene).graphPath, START];
    const edited = await editedFields(
      { path, of: "state", stored, typed: { [key]: [message] } },
      scene,
      draft,
      ...rest,
    );
    const items = entries.flatMap((each) => (each === entry ? (edited[key] as ListNode).refs : each.hash));
    const isSame = edited[key] === stored[key];
    return { channels: { [key]: isSame ? stateHashes(scene)[key] : draft.addValue(writeList(items, draft.addBlob)) } };
  };
}
