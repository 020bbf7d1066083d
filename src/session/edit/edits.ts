/** Edits of the state's values. */
import { isDeepStrictEqual } from "node:util";
import type { ValuePath } from "../../protocol/client/views";
import { START } from "../../protocol/names";
import type { Json, JsonObject } from "../../protocol/values";
import { isObject, mapValues, shown } from "../../values/forms";
import { sessionErrors } from "../errors";
import { shownKey } from "../inspect/state";
import { pathText } from "../inspect/tree";
import { unsavedAt } from "../inspect/unsaved";
import { checkpointOf, stateHashes, stateKeys, type Scene } from "../scene";
import { editedFields } from "./conform";
import type { Edit } from "./draft";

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
    const stored = mapValues(hashes, draft.values.read);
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
    const current = hash === undefined ? undefined : shownKey(scene.thread.values, String(key), hash);
    return replaceKeys({ [String(key)]: replaced(current, below) })(scene, ...rest);
  };
}
