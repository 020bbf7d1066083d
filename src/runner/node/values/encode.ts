/** Writes JavaScript values in the form of protocol/values.ts. Nothing makes it throw: what it cannot write is lossy. */
import { EventEmitter } from "node:events";
import { types } from "node:util";
import {
  CONTAINER_SIZE,
  LONG_TEXT,
  LONG_TEXT_DISCOUNT,
  MAX_UNSAVED_SIZE,
  MAX_VALUE_DEPTH,
  MAX_VALUE_SIZE,
  SCALAR_SIZE,
  TOO_DEEP,
  TOO_LARGE,
} from "../../../protocol/limits";
import type { Fields, ListNode, Tagged, Value } from "../../../protocol/values";
import { plainObject } from "../../../values/forms";
import { groupsOf, Wide, type Group } from "../../../values/splitter";
import { Checks } from "./change-checks";
import { GETTER, heldEntries, isProxied } from "./held";
import { handleOf } from "./live-values";
import { isSecret } from "./secret-texts";

/** Instances inside instances are soon the insides of a client or a connection, which nobody wants to read. */
const MAX_INSTANCE_DEPTH = 3;

/** Has the parts of a value that are written, and remembered, by themselves. */
export interface Parts {
  list(messages: unknown[]): ListNode;
  /** Of a wide list, or with `keys` of a wide object. `size` is what it counts towards the limit. */
  group(members: unknown[], keys?: string[]): Group & { size: number };
}

interface Encoding {
  /** Gets a check for each object that was read. */
  checks?: Checks;
  /** The objects that enclose the one being written. */
  ancestors: Set<object>;
  instanceDepth: number;
  /** How much more the blob may take. */
  room: { left: number };
  /** Without it, all is written inline. */
  parts?: Parts;
  /** No getter and no proxy is asked, as the graph itself may never read them. */
  onlyShown?: boolean;
}

export function encodeInline(value: unknown): Value {
  return encodeBlob(value, new Set()).encoded;
}

/** For a value that is never read back. Of an instance it gives only the class, as that may be a client. */
export function encodeToShow(value: unknown): Value {
  const room = { left: MAX_UNSAVED_SIZE };
  const encoded = encode(value, { ancestors: new Set(), instanceDepth: 0, room, onlyShown: true });
  return room.left >= 0 ? encoded : named(TOO_LARGE);
}

export function encodeBlob(value: unknown, ancestors: Set<object>, parts?: Parts): { encoded: Value; checks: Checks } {
  const checks = new Checks();
  const room = { left: MAX_VALUE_SIZE };
  const encoded = encode(value, { checks, ancestors, parts, instanceDepth: 0, room });
  return room.left >= 0 ? { encoded, checks } : { encoded: opaque(value, TOO_LARGE), checks: new Checks() };
}

/** The members of a group, which are as deep as the container that they are in. */
export function encodeGroup(
  members: unknown[],
  ancestors: Set<object>,
  parts: Parts,
): { encoded: Value[]; checks: Checks; size: number } {
  const encoding = { checks: new Checks(), ancestors, parts, instanceDepth: 0, room: { left: MAX_VALUE_SIZE } };
  const encoded = Array.from(members, (member) => encode(member, encoding));
  return { encoded, checks: encoding.checks, size: MAX_VALUE_SIZE - encoding.room.left };
}

/** Nothing for a container that is not wide. Only the splitter may be given the result. */
function encodeWide(value: object, { parts, room, instanceDepth }: Encoding): Value | undefined {
  if (!parts || instanceDepth > 0) return undefined;
  const isList = Array.isArray(value);
  const cut = groupsOf<unknown>(isList ? value : Object.keys(value));
  if (!cut) return undefined;
  const groups: Group[] = [];
  for (const members of cut) {
    if (room.left < 0) break;
    const keys = isList ? undefined : (members as string[]);
    const group = parts.group(keys?.map((key) => (value as Fields)[key]) ?? members, keys);
    room.left -= group.size;
    groups.push(group);
  }
  return new Wide(isList ? "list" : "object", groups) as unknown as Value;
}

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return SCALAR_SIZE;
  return ArrayBuffer.isView(value) || types.isArrayBuffer(value) ? value.byteLength : CONTAINER_SIZE;
}

function encode(value: unknown, encoding: Encoding): Value {
  const size = sizeOf(value);
  // What is too large by itself goes alone, and the message around it stays.
  if (size > MAX_VALUE_SIZE) return { ...opaque(value, TOO_LARGE), size };
  if ((encoding.room.left -= encoding.parts && size > LONG_TEXT ? size / LONG_TEXT_DISCOUNT : size) < 0) return null;
  if (encoding.onlyShown && value === GETTER) return named("Getter");
  if (encoding.onlyShown && isProxied(value)) return named("Proxy");
  switch (typeof value) {
    case "boolean":
      return value;
    case "string":
      return encoding.instanceDepth > 0 && isSecret(value) ? opaque(value, "hidden") : value;
    case "number":
      if (Object.is(value, -0)) return { $lg: "number", value: 0, meta: "negative" };
      return Number.isFinite(value) ? value : { $lg: "number", value: String(value) };
    case "bigint":
      return { $lg: "bigint", label: "BigInt", value: String(value) };
    case "undefined":
      return { $lg: "undefined" };
    case "symbol":
      return opaque(value, value.toString());
    case "function":
      return opaque(value, `Function ${value.name}`.trim());
  }
  if (typeof value !== "object" || value === null) return null;
  if (encoding.ancestors.has(value)) return opaque(value, "Circular");
  if (encoding.ancestors.size >= MAX_VALUE_DEPTH) return opaque(value, TOO_DEEP);
  encoding.ancestors.add(value);
  try {
    return encodeObject(value, encoding);
  } catch {
    // A getter or a proxy threw. The graph itself may never read it.
    return opaque(value, "unreadable");
  } finally {
    encoding.ancestors.delete(value);
  }
}

function encodeObject(value: object, encoding: Encoding): Value {
  if (Array.isArray(value)) {
    encoding.checks?.addItems(value);
    if (encoding.parts && isMessage(value[0])) return encoding.parts.list(value);
    return encodeWide(value, encoding) ?? Array.from(value, (item) => encode(item, encoding));
  }
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === null || Object.getPrototypeOf(prototype) === null) {
    const wide = Object.hasOwn(value, "$lg") ? undefined : encodeWide(value, encoding);
    if (wide) encoding.checks?.addMembers(value);
    return wide ?? plainObject(encodeMembers(value, encoding));
  }
  if (isMessage(value)) return encodeMessage(value, encoding);
  return encodeBuiltIn(value, encoding) ?? encodeInstance(value, encoding);
}

function encodeMembers(value: object, encoding: Encoding): Fields {
  encoding.checks?.addMembers(value);
  return Object.fromEntries(entriesOf(value, encoding).map(([key, member]) => [key, encode(member, encoding)]));
}

function entriesOf(value: object, { onlyShown }: Encoding): [string, unknown][] {
  return onlyShown ? heldEntries(value) : Object.entries(value);
}

interface LiveMessage {
  id?: unknown;
  _getType(): string;
}

function isMessage(value: unknown): value is LiveMessage {
  return typeof (value as Partial<LiveMessage> | null | undefined)?._getType === "function";
}

function encodeMessage(message: LiveMessage, encoding: Encoding): Tagged {
  encoding.checks?.addMessage(message);
  const fields: Fields = { type: message._getType() };
  for (const [key, member] of entriesOf(message, encoding)) {
    if (member !== undefined && !key.startsWith("lc_")) fields[key] = encode(member, encoding);
  }
  return "concat" in message ? { $lg: "message", fields, meta: "chunk" } : { $lg: "message", fields };
}

function encodeBuiltIn(value: object, encoding: Encoding): Tagged | undefined {
  const { checks } = encoding;
  if (types.isDate(value)) {
    checks?.addReading(() => [value.getTime()]);
    return { $lg: "date", label: "Date", value: value.toJSON() };
  }
  if (types.isSet(value)) {
    checks?.addReading(() => [...value]);
    return { $lg: "set", label: "Set", value: [...value].map((item) => encode(item, encoding)) };
  }
  if (types.isMap(value)) {
    checks?.addReading(() => [...value].flat());
    return { $lg: "map", label: "Map", value: [...value].map((entry) => entry.map((part) => encode(part, encoding))) };
  }
  if (types.isTypedArray(value)) {
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    checks?.addBytes(bytes);
    if (types.isUint8Array(value)) {
      return { $lg: "bytes", label: Buffer.isBuffer(value) ? "Buffer" : "Uint8Array", value: bytes.toString("base64") };
    }
    return { $lg: "numbers", label: value[Symbol.toStringTag], value: [...value].map((n) => encode(n, encoding)) };
  }
  if (types.isArrayBuffer(value) || types.isDataView(value)) {
    const bytes = types.isDataView(value)
      ? Buffer.from(value.buffer, value.byteOffset, value.byteLength)
      : Buffer.from(value);
    checks?.addBytes(bytes);
    return { $lg: "bytes", label: value[Symbol.toStringTag], value: bytes.toString("base64") };
  }
  if (types.isRegExp(value)) {
    // A pattern with the flag g goes on from its last match.
    checks?.addReading(() => [value.lastIndex]);
    return { $lg: "regexp", label: "RegExp", value: String(value), meta: value.lastIndex || undefined };
  }
  if (value instanceof URL || value instanceof URLSearchParams) {
    const text = String(value);
    checks?.addReading(() => [String(value)]);
    if (encoding.instanceDepth > 0 && isSecret(text)) return opaque(value, "hidden");
    return value instanceof URL
      ? { $lg: "url", label: "URL", value: text }
      : { $lg: "query", label: "URLSearchParams", value: text };
  }
  if (types.isNativeError(value)) {
    checks?.addReading(() => [value.name, value.message, value.cause]);
    const cause = "cause" in value ? insideInstance({ cause: value.cause }, encoding) : {};
    const fields = { name: value.name, message: value.message, ...cause, ...insideInstance(value, encoding) };
    return { $lg: "error", label: value.name, fields, meta: handleOf(value) };
  }
  return undefined;
}

function encodeInstance(value: object, encoding: Encoding): Tagged {
  const label = (value.constructor as { name?: string } | undefined)?.name || "Object";
  const members = value as Record<string, unknown>;
  if (members.lg_name === "Send") {
    const { lg_name, ...fields } = encodeMembers(value, encoding);
    return { $lg: "send", label: "Send", fields };
  }
  if ("__overwrite__" in value) {
    encoding.checks?.addMembers(value);
    return { $lg: "overwrite", label: "Overwrite", value: encode(value.__overwrite__, encoding) };
  }
  if (label === "Document" && "pageContent" in value) {
    return { $lg: "document", label, fields: encodeMembers(value, encoding) };
  }
  if (members.lc_serializable === true && (label === "ChatPromptValue" || label === "StringPromptValue")) {
    const content = label === "ChatPromptValue" ? "messages" : "value";
    encoding.checks?.addMembers(value);
    return { $lg: "prompt", label, fields: { [content]: encode(members[content], encoding) } };
  }
  if (encoding.onlyShown) return named(label);
  const isMachinery = members.lc_runnable === true || value instanceof EventEmitter || types.isPromise(value);
  if (isMachinery || encoding.instanceDepth >= MAX_INSTANCE_DEPTH) return opaque(value, label);
  return { $lg: "instance", label, fields: insideInstance(value, encoding), lossy: true, meta: handleOf(value) };
}

function insideInstance(value: object, encoding: Encoding): Fields {
  return encodeMembers(value, { ...encoding, instanceDepth: encoding.instanceDepth + 1 });
}

function opaque(value: unknown, label: string): Tagged {
  return { ...named(label), meta: handleOf(value) };
}

function named(label: string): Tagged {
  return { $lg: "opaque", label, value: `[${label}]`, lossy: true };
}
