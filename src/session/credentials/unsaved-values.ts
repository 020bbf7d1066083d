/**
 * Takes the secrets out of values that are only shown. Such a value may be untracked because it is a secret, and no run
 * is given it again, so far more goes than may go from the state.
 */
import { HIDDEN } from "../../protocol/names";
import type { Fields, Tagged, Value } from "../../protocol/values";
import { fieldsOf, isTagged, mapValues } from "../../values/forms";
import { isPacked } from "../../values/packed";
import { kindOf } from "./rules";
import type { Secrets } from "./secrets";

/** Their fields or their text may be the insides of a client. */
const OBJECTS = ["instance", "opaque"];

export function withoutSecrets(fields: Fields, secrets: Secrets): Fields {
  function visit(value: Value, name: string, isInSecret: boolean): Value {
    if (value === null || typeof value === "boolean") return value;
    if (Array.isArray(value)) return value.map((item) => visit(item, name, isInSecret));
    const kind = kindOf(name, value);
    const isSecret = kind === "credential" || (isInSecret && kind === "unknown");
    if (typeof value !== "object")
      return isSecret ? HIDDEN : typeof value === "string" ? secrets.hideInError(value) : value;
    const members = (): Fields =>
      withKeys(
        mapValues(fieldsOf(value) ?? {}, (member, key) => visit(member, key, isSecret)),
        secrets.hideInError,
      );
    if (!isTagged(value)) return members();
    if (isPacked(value)) return isSecret ? HIDDEN : value;
    const { meta, value: content, ...tag } = value as Tagged;
    if (OBJECTS.includes(tag.$lg)) return { $lg: "opaque", label: tag.label, value: `[${tag.label}]`, lossy: true };
    if (tag.fields) return { ...tag, fields: members() };
    if (tag.$lg === "map" && Array.isArray(content)) {
      const entries = content as [Value, Value][];
      return {
        ...tag,
        value: entries.map(([key, member]) => [visit(key, "", false), visit(member, String(key), isSecret)]),
      };
    }
    return content === undefined ? tag : { ...tag, value: visit(content, name, isInSecret) };
  }
  return mapValues(fields, (value, key) => visit(value, key, false));
}

/** Keys that become alike are told apart by a mark. */
function withKeys(fields: Fields, rename: (key: string) => string): Fields {
  const renamed = new Map<string, Value>();
  for (const [key, member] of Object.entries(fields)) {
    const name = rename(key);
    renamed.set(renamed.has(name) ? `${name} (${renamed.size + 1})` : name, member);
  }
  return Object.fromEntries(renamed);
}
