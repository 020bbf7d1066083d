/** A call's `configurable` and `context`: their plain part for the host, and the host's changes laid over the live ones. */
import { isDeepStrictEqual } from "node:util";
import { MAX_UNSAVED_SIZE, MAY_BE_CREDENTIAL } from "../../../protocol/limits";
import type { Json, JsonObject } from "../../../protocol/values";
import { hasPlainKeys, heldEntries } from "../values/held";

const DEEPEST = 10;
const LANGGRAPHS_OWN = /^(?:__pregel|ls_|checkpoint_(?:id|ns|map)$|thread_id$)/;
const CREDENTIAL = new RegExp(MAY_BE_CREDENTIAL, "i");

type Live = Record<string, unknown>;

function isRecord(value: unknown): value is Live {
  return hasPlainKeys(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null);
}

export function usersOwn(configurable: Live = {}): Live {
  return Object.fromEntries(Object.entries(configurable).filter(([key]) => !LANGGRAPHS_OWN.test(key)));
}

/** An object keeps its members that are plain. A list is plain only as a whole. Down to `instanceDepth`, any object counts. */
export function plainPart(settings: unknown, instanceDepth = -1): JsonObject | undefined {
  let room = MAX_UNSAVED_SIZE;
  function plain(value: unknown, depth: number): Json | undefined {
    room -= typeof value === "string" ? value.length + 1 : 1;
    if (room < 0 || depth > DEEPEST) return undefined;
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
    if (Array.isArray(value)) {
      const items = value.map((item) => plain(item, depth + 1));
      return items.includes(undefined) ? undefined : (items as Json[]);
    }
    if (!isRecord(value) && !(depth <= instanceDepth && hasPlainKeys(value))) return undefined;
    const members = heldEntries(value as object).map(([key, member]) => [key, plain(member, depth + 1)]);
    return Object.fromEntries(members.filter(([, member]) => member !== undefined)) as JsonObject;
  }
  const part = hasPlainKeys(settings) ? (plain(settings, 0) as JsonObject | undefined) : undefined;
  return part && Object.keys(part).length > 0 ? part : undefined;
}

/** LangGraph keeps the keys that begin with `__` out of traces, so people put secrets there. */
export function storedPart(configurable: Live): JsonObject | undefined {
  return plainPart(Object.fromEntries(Object.entries(configurable).filter(([key]) => !key.startsWith("__"))));
}

/** What that leaves out of the user's own settings, as far as that has plain fields. */
export function unstoredPart(configurable: Live, context: unknown): JsonObject | undefined {
  const members = [
    ...Object.entries(configurable),
    ...(isRecord(context) ? heldEntries(context) : [["context", context] as const]),
  ];
  const isUnstored = ([key, member]: readonly [string, unknown]): boolean =>
    !key.startsWith("__pregel") && (key.startsWith("__") || (hasPlainKeys(member) && !isRecord(member)));
  return plainPart(Object.fromEntries(members.filter(isUnstored)), 1);
}

/** `told` is what the host was told of `live`. Whatever it has left as it was stays the live object. */
export function laidOver(live: unknown, told: JsonObject = {}, given: JsonObject = {}): unknown {
  if (isDeepStrictEqual(told, given)) return live;
  if (!isRecord(live)) return given;
  const memberOf = (key: string, now: Json): unknown => {
    const before = told[key];
    if (isRecord(before) && isRecord(now)) return laidOver(live[key], before, now);
    return isDeepStrictEqual(before, now) ? live[key] : now;
  };
  const untold = Object.entries(live).filter(([key]) => !Object.hasOwn(told, key));
  return Object.fromEntries([...untold, ...Object.entries(given).map(([key, now]) => [key, memberOf(key, now)])]);
}

export function possibleCredentialsIn(settings: Json | undefined, isNamedSo = false): string[] {
  if (typeof settings === "string") return isNamedSo ? [settings] : [];
  if (typeof settings !== "object" || settings === null) return [];
  return Object.entries(settings).flatMap(([key, member]) =>
    possibleCredentialsIn(member, isNamedSo || CREDENTIAL.test(key)),
  );
}
