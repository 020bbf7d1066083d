/** When two calls are the same, so that one's reply will do for the other. No other file decides that. */
import type { Hash, Json, JsonObject, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { hashOf } from "../../values/blobs";
import { fieldsOf, isAbsent, isListNode, isObject, isTagged, mapValues, shown } from "../../values/forms";
import type { Secrets } from "../credentials/secrets";
import { withoutTransport } from "./model-settings";

/** Of a model's class, its fields and a call's options. Only this is stored, as they are seldom meant to be seen. */
export function digestOfSetup(setup: JsonObject): string {
  return digestOf(withoutTransport(setup));
}

/** Digests are worked out when they are compared, so a change of these rules holds for stored calls too. */
export class Sameness {
  private readonly digests = new Map<Hash, string>();

  constructor(
    private readonly values: Pick<Values, "read">,
    private readonly secrets: Secrets,
  ) {}

  /** Conversations share the nodes of their lists, so this reads only what is new. */
  ofMessages(hash: Hash): string {
    let digest = this.digests.get(hash);
    if (digest === undefined) {
      const value = this.values.read(hash);
      digest = isListNode(value)
        ? digestOf(value.refs.map((ref) => this.ofMessages(ref)))
        : digestOf(sentPartOf(this.steady(value)));
      this.digests.set(hash, digest);
    }
    return digest;
  }

  ofArguments(hash: Hash): string {
    return digestOf(this.steady(this.values.read(hash)));
  }

  ofParameters(parameters: Json): string {
    return digestOf(withoutTransport(parameters));
  }

  /** Without what differs between two runs that send the same. */
  private steady(value: Value): Json {
    // A message from a checkpoint has its credential, and one from a call's record does not.
    if (typeof value === "string") return this.secrets.certain.replace(value);
    if (Array.isArray(value)) return value.map((item) => this.steady(item));
    if (isTagged(value) && value.$lg === "opaque") return value.label ?? null;
    const fields = fieldsOf(value);
    if (!fields) return shown(value, this.values.read);
    const present = Object.fromEntries(Object.entries(fields).filter(([, field]) => !isAbsent(field)));
    return mapValues(present, (field) => this.steady(field));
  }
}

function sentPartOf(message: Json): Json {
  if (!isObject(message)) return message;
  const { type, role, name, content, tool_call_id, status, additional_kwargs } = message;
  const calls = [message.tool_calls, message.invalid_tool_calls].flat().filter(isObject);
  // Clients keep the provider's form of the tool calls there too, which differs when it is streamed.
  const { parsed, tool_calls, ...extras } = isObject(additional_kwargs) ? additional_kwargs : ({} as JsonObject);
  return [
    [type, role, name, tool_call_id, status],
    Array.isArray(content) ? content.map(withoutGeneratedId) : content,
    calls.length > 0 ? calls.map(({ id, name, args }) => [id, name, args]) : isEmpty(tool_calls) ? null : tool_calls,
    // A streamed reply lacks the keys that a whole one has empty.
    Object.fromEntries(Object.entries(extras).filter(([, extra]) => !isEmpty(extra))),
  ] as Json;
}

function withoutGeneratedId(block: Json): Json {
  if (!isObject(block) || typeof block.id !== "string" || !block.id.startsWith("lc_")) return block;
  const { id, ...rest } = block;
  return rest;
}

function isEmpty(value: Json | undefined): boolean {
  return value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

function digestOf(value: Json): string {
  const inOrder = (_key: string, member: Json): Json =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member;
  return hashOf(JSON.stringify(value, inOrder));
}
