/** A server's JSON as values, and back. */
import type { Fields, Hash, Json, JsonObject, Value } from "../../../protocol/values";
import { isListed, writeBlob, writeList, type BlobSink, type WrittenNodes } from "../../../values/blobs";
import { fieldsOf, isObject, isTagged, mapValues, plainObject } from "../../../values/forms";
import { split } from "../../../values/inline";

const MESSAGE_TYPES = /^(human|ai|tool|system|function|chat|generic|remove)(MessageChunk)?$/i;
const DOCUMENT_CLASS = "langchain_core.documents.base:Document";

/** As a server writes a message object. A dict that a client sent, and that no reducer made one of, lacks these. */
function isMessageJson(json: Json | undefined): json is JsonObject {
  if (!isObject(json) || typeof json.type !== "string" || !MESSAGE_TYPES.test(json.type)) return false;
  return "content" in json && ("additional_kwargs" in json || "response_metadata" in json);
}

/** Python's server leaves these two among `additional_kwargs` when a reducer gets the message as JSON, as a delta channel's does. */
function withFieldsLifted(message: JsonObject): JsonObject {
  if (!isObject(message.additional_kwargs) || !("invalid_tool_calls" in message.additional_kwargs)) return message;
  const { invalid_tool_calls = [], usage_metadata = null, ...additional_kwargs } = message.additional_kwargs;
  return { ...message, additional_kwargs, invalid_tool_calls, usage_metadata };
}

export function valueOfJson(json: Json): Value {
  if (Array.isArray(json)) return json.map(valueOfJson);
  if (!isObject(json)) return json;
  if (!isMessageJson(json)) return plainObject(mapValues(json, valueOfJson));
  const fields: Fields = { type: null };
  for (const [key, member] of Object.entries(withFieldsLifted(json)))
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
