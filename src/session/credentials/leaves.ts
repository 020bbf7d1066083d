/** Walks settings, and tells which of their texts and numbers have a credential's name. */
import type { Json } from "../../protocol/values";
import { isObject, mapValues } from "../../values/forms";
import { kindOf } from "./rules";

export interface Leaf {
  /** As in `configurable.api_key`. */
  path: string;
  isCredential: boolean;
}

export function mapLeaves(json: Json, map: (value: string | number, leaf: Leaf) => Json): Json {
  // All that is in `headers` or `credentials` is secret, but for what says otherwise, such as `Content-Type`.
  const visit = (value: Json, path: string[], name: string, isInSecret: boolean): Json => {
    if (value === null || typeof value === "boolean") return value;
    if (Array.isArray(value)) return value.map((item, at) => visit(item, [...path, String(at)], name, isInSecret));
    const kind = kindOf(name, value);
    const isCredential = kind === "credential" || (isInSecret && kind === "unknown");
    if (!isObject(value)) return map(value, { path: path.join("."), isCredential });
    return mapValues(value, (member, key) => visit(member, [...path, key], key, isCredential));
  };
  return visit(json, [], "", false);
}

export function mapTexts<Data>(data: Data, map: (text: string) => string): Data {
  const text = JSON.stringify(data, (_key, value: unknown) => (typeof value === "string" ? map(value) : value));
  return JSON.parse(text) as Data;
}
