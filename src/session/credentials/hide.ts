/** Takes the credentials out of a turn's settings, and puts them back. */
import type { TurnSettings } from "../../protocol/client/views";
import { HIDDEN } from "../../protocol/names";
import type { Json, JsonObject } from "../../protocol/values";
import { isCredential } from "../../values/credentials";
import { isObject, mapValues } from "../../values/forms";

/** `name` is the path, as in `configurable.api_key`. */
function mapTexts(json: Json, name: string, map: (text: string, name: string) => Json): Json {
  if (typeof json === "string") return map(json, name);
  if (Array.isArray(json)) return json.map((item, index) => mapTexts(item, `${name}.${index}`, map));
  return isObject(json) ? mapValues(json, (member, key) => mapTexts(member, `${name}.${key}`, map)) : json;
}

function mapSettings(settings: TurnSettings, map: (text: string, name: string) => Json): TurnSettings {
  const part = (key: "configurable" | "context"): JsonObject | undefined =>
    settings[key] && (mapTexts(settings[key], key, map) as JsonObject);
  return { ...settings, configurable: part("configurable"), context: part("context") };
}

export function hidden(settings: TurnSettings): TurnSettings {
  return mapSettings(settings, (text, name) => (text !== "" && name.split(".").some(isCredential) ? HIDDEN : text));
}

/** Every text in the settings that is not hidden, by its name. */
export function textsIn(settings: TurnSettings): Map<string, Json> {
  const texts = new Map<string, Json>();
  mapSettings(settings, (text, name) => (text !== HIDDEN && texts.set(name, text), text));
  return texts;
}

/** `missing` names what stays hidden. */
export function revealed(
  settings: TurnSettings,
  known: Map<string, Json>,
): { settings: TurnSettings; missing: string[] } {
  const missing: string[] = [];
  const reveal = (text: string, name: string): Json => {
    if (text === HIDDEN && !known.has(name)) missing.push(name);
    return text === HIDDEN ? (known.get(name) ?? text) : text;
  };
  return { settings: mapSettings(settings, reveal), missing };
}
