/** A server's JSON as values, and back. */
import { isTypedNumber } from "../../../protocol/typed-json";
import type { Fields, Hash, Json, JsonObject, Value } from "../../../protocol/values";
import { isListed, writeBlob, writeList, type BlobSink, type WrittenNodes } from "../../../values/blobs";
import { fieldsOf, isObject, isTagged, mapValues, plainObject } from "../../../values/forms";
import { mapMembers, split } from "../../../values/inline";
import { pythonNumber } from "../../../values/literals";

const MESSAGE_TYPES = /^(human|ai|tool|system|function|chat|generic|remove)(MessageChunk)?$/i;
/** As in the Python runner's scalars.py. */
const LONGEST_ESCAPED = 16_000;
const DOCUMENT_CLASS = "langchain_core.documents.base:Document";

/** As a server writes a message object. A dict that a client sent, and that no reducer made one of, lacks these. */
function isMessageJson(json: Json | undefined): json is JsonObject {
  if (!isObject(json) || typeof json.type !== "string" || !MESSAGE_TYPES.test(json.type)) return false;
  return (
    ("content" in json || "content_blocks" in json) && ("additional_kwargs" in json || "response_metadata" in json)
  );
}

/** Python's server leaves these two among `additional_kwargs` when a reducer gets the message as JSON, as a delta channel's does. */
function withFieldsLifted(message: JsonObject): JsonObject {
  if (!isObject(message.additional_kwargs) || !("invalid_tool_calls" in message.additional_kwargs)) return message;
  const { invalid_tool_calls = [], usage_metadata = null, ...additional_kwargs } = message.additional_kwargs;
  return { ...message, additional_kwargs, invalid_tool_calls, usage_metadata };
}

/** JavaScript's server sends what a message's constructor was given: blocks in place of content, or all of a copied message. */
function withOwnFields({ content_blocks = null, ...message }: JsonObject): JsonObject {
  const own = Object.entries(message).filter(([key]) => !key.startsWith("lc_"));
  return { content: content_blocks, ...Object.fromEntries(own) };
}

export function valueOfJson(json: Json): Value {
  if (isTypedNumber(json)) return pythonNumber(json.$lgNumber);
  if (Array.isArray(json)) return json.map(valueOfJson);
  if (!isObject(json)) return json;
  if (!isMessageJson(json)) return plainObject(mapValues(json, valueOfJson));
  const fields: Fields = { type: null };
  for (const [key, member] of Object.entries(withFieldsLifted(withOwnFields(json))))
    if (member !== null) fields[key] = valueOfJson(member);
  fields.type = MESSAGE_TYPES.exec(String(json.type))![1]!.toLowerCase();
  return { $lg: "message", fields };
}

/** Python's `Document`s as objects again. In a message or a model, the server's own checkpoint has only their fields. */
export function withDocuments(value: Value): Value {
  if (Array.isArray(value)) return value.map(withDocuments);
  const fields = isTagged(value) ? undefined : fieldsOf(value);
  if (!fields) return value;
  if (fields.type !== "Document" || Object.keys(fields).sort().join() !== "id,metadata,page_content,type")
    return mapValues(fields, withDocuments);
  return { $lg: "model", label: "Document", meta: { class: DOCUMENT_CLASS, unset: ["type"] }, fields };
}

/** Python's server sends bytes in base64, and a declared type has made bytes of that text itself. */
export function withBytesDecoded(value: Value): Value {
  if (!isTagged(value) || (value.$lg !== "bytes" && value.$lg !== "bytearray"))
    return mapMembers(value, withBytesDecoded);
  const text = Buffer.from(String(value.value), value.meta ? "base64" : "utf8").toString();
  const { $lg, label } = value;
  const data = Buffer.from(text, "base64");
  // A client's own text, which no server has encoded.
  if (data.toString("base64") !== text) return value;
  // In the form that the runner writes, or the next step would seem to change it.
  const isBulk =
    data.length > LONGEST_ESCAPED && escaped(data.subarray(0, LONGEST_ESCAPED)).length >= 2 * LONGEST_ESCAPED;
  return isBulk ? { $lg, label, value: text, meta: { base64: true } } : { $lg, label, value: escaped(data) };
}

/** As Python's `unicode_escape`. */
function escaped(data: Buffer): string {
  const escape = (byte: string): string =>
    /[\\\t\n\r]/.test(byte) ? JSON.stringify(byte).slice(1, -1) : `\\x${Buffer.from(byte, "latin1").toString("hex")}`;
  return data.toString("latin1").replace(/[^ -[\]-~]/g, escape);
}

/** Each checkpoint's JSON has the whole state again. This keeps every part once. */
export class JsonWriter {
  private readonly items = new Map<string, Hash>();
  private readonly nodes: WrittenNodes = new Map();

  constructor(private readonly sink: BlobSink) {}

  write(json: Json): Hash {
    if (!Array.isArray(json) || !isListed(json)) return this.writeValue(valueOfJson(json));
    const items = json.map((item) => this.item(item));
    return writeBlob(writeList(items, this.sink, this.nodes), this.sink);
  }

  /** As all that a channel holds. */
  writeValue(value: Value): Hash {
    return writeBlob(split(value, this.sink, new Map(), true), this.sink);
  }

  private item(json: Json): Hash {
    const text = JSON.stringify(json);
    let hash = this.items.get(text);
    if (!hash) this.items.set(text, (hash = writeBlob(split(valueOfJson(json), this.sink, new Map()), this.sink)));
    return hash;
  }
}
