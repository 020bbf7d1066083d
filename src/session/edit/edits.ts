/** Edits of the state's values. */
import type { ValuePath } from "../../protocol/client/views";
import type { Json, JsonObject } from "../../protocol/values";
import { isObject, mapValues } from "../../values/forms";
import { sessionErrors } from "../errors";
import { shownKey } from "../inspect/state";
import { pathText } from "../inspect/tree";
import { stateHashes, stateKeys } from "../scene";
import type { Edit } from "./draft";
import { mergeKey } from "./merge";

export function replaceKeys(values: JsonObject): Edit {
  return (scene, draft) => {
    const keys = stateKeys(scene);
    const unknown = Object.keys(values).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw sessionErrors.unknownKey(unknown, keys);
    return { channels: mapValues(values, (value, key) => mergeKey(draft, stateHashes(scene)[key], value)) };
  };
}

export function replaceValue([key, ...below]: ValuePath, value: Json): Edit {
  return (scene, ...rest) => {
    const hash = stateHashes(scene)[String(key)];
    const replaced = (json: Json | undefined, [step, ...deeper]: ValuePath): Json => {
      if (step === undefined) return value;
      if (Array.isArray(json) && Number(step) < json.length)
        return json.with(Number(step), replaced(json[Number(step)], deeper));
      if (isObject(json)) return { ...json, [step]: replaced(json[step], deeper) };
      throw sessionErrors.unknownPath(pathText([key!, ...below]));
    };
    const current = hash === undefined ? undefined : shownKey(scene.thread.values, hash);
    return replaceKeys({ [String(key)]: replaced(current, below) })(scene, ...rest);
  };
}
