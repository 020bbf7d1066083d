/** Takes the credentials out of a turn's settings and their copies, and puts them back. */
import type { TurnSettings } from "../../protocol/client/turns";
import { HIDDEN } from "../../protocol/names";
import type { Json, JsonObject } from "../../protocol/values";
import { hashOf } from "../../values/blobs";
import { mapValues } from "../../values/forms";
import { mapLeaves, type Leaf } from "./leaves";
import type { Secrets } from "./secrets";

type LeafMap = (value: string | number, leaf: Leaf) => Json;

/** LangGraph reads these again, and their keys are the names of nodes and channels. */
const LANGGRAPHS_METADATA = ["source", "step", "parents", "counters_since_delta_snapshot"];

function mapSettings(settings: TurnSettings, map: LeafMap): TurnSettings {
  const part = (key: "configurable" | "context"): JsonObject | undefined =>
    settings[key] && (mapLeaves({ [key]: settings[key] }, map) as Record<string, JsonObject>)[key];
  return { ...settings, configurable: part("configurable"), context: part("context") };
}

/** A text with a credential in it, such as a URL, goes as a whole, so that it can be given again as a whole. */
function hiding(secrets: Secrets): LeafMap {
  return (value, { isCredential }) =>
    isCredential || (typeof value === "string" && secrets.hide(value) !== value) ? HIDDEN : value;
}

/** By setting, a hash of where its URL leads. It tells two URLs apart that are hidden for their passwords. */
export function placesIn(settings: TurnSettings): Record<string, string> {
  const places: Record<string, string> = {};
  mapSettings(settings, (value, { path }) => {
    const host = typeof value === "string" ? /^[a-z][\w+.-]*:\/\/(?:[^/]*@)?([^?#]*)/i.exec(value)?.[1] : undefined;
    if (host !== undefined) places[path] = hashOf(host);
    return value;
  });
  return places;
}

/** `secrets` learns theirs first, as one may be repeated under another name. */
export function hidden(settings: TurnSettings, secrets: Secrets): TurnSettings {
  secrets.addSettings(settings);
  return mapSettings(settings, hiding(secrets));
}

/** LangGraph copies `configurable` into a checkpoint's metadata. */
export function hiddenInMetadata(metadata: JsonObject, secrets: Secrets): JsonObject {
  return mapValues(metadata, (value, name) =>
    LANGGRAPHS_METADATA.includes(name) ? value : (mapLeaves({ [name]: value }, hiding(secrets)) as JsonObject)[name]!,
  );
}

/** Every text and number in the settings that is not hidden, by its path. */
export function leavesIn(settings: TurnSettings): Map<string, Json> {
  const leaves = new Map<string, Json>();
  mapSettings(settings, (value, { path }) => (value !== HIDDEN && leaves.set(path, value), value));
  return leaves;
}

export function hiddenNamesIn(settings: TurnSettings): string[] {
  return revealed(settings, new Map()).missing;
}

/** `missing` names what stays hidden. */
export function revealed(
  settings: TurnSettings,
  known: Map<string, Json>,
): { settings: TurnSettings; missing: string[] } {
  const missing: string[] = [];
  const reveal: LeafMap = (value, { path }) => {
    if (value === HIDDEN && !known.has(path)) missing.push(path);
    return value === HIDDEN ? (known.get(path) ?? value) : value;
  };
  return { settings: mapSettings(settings, reveal), missing };
}
