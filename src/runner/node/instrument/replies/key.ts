/** The key that is equal for model calls which may share a reply. */
import { createHash } from "node:crypto";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessage } from "@langchain/core/messages";
import type { Hash, Json, JsonObject } from "../../../../protocol/values";
import { isObject, shown } from "../../../../values/forms";
import { encodeInline } from "../../values/encode";
import type { ModelLibraries } from "../../loading/libraries";
import { SettingsReader } from "./settings";

/** How a call is carried and traced, which does not bear on the reply. */
const TRANSPORT =
  /^(ls_.*|lc_.*|stream(ing|_?usage|_options)?|disableStreaming|promptIndex|timeout|maxRetries|verbose)$/i;
/** A node's config, which a call that is given it has among its options. */
const CONFIG = new Set([
  ...["callbacks", "tags", "metadata", "runName", "runId", "configurable", "recursionLimit", "maxConcurrency"],
  ...["executionInfo", "serverInfo", "control", "store", "durability", "checkpointDuring", "encoding", "subgraphs"],
  ...["streamMode", "inputKeys", "outputKeys", "interruptBefore", "interruptAfter", "debug"],
]);

/** As first seen, so that what a model notes about its own calls, such as their number, does not count. */
const identities = new WeakMap<object, JsonObject>();

export class ReplyKeys {
  private readonly reader: SettingsReader;
  private readonly digests = new Map<Hash, string>();

  /** `hash` is quick for a message that it has seen, which spares reading a long conversation at each call. */
  constructor(
    models: ModelLibraries,
    private readonly hash: (message: BaseMessage) => Hash,
  ) {
    const innerModel = (value: object): Json | undefined =>
      value instanceof models.chat.BaseChatModel ? this.identityOf(value) : undefined;
    this.reader = new SettingsReader(models, (name) => TRANSPORT.test(name) || CONFIG.has(name), innerModel);
  }

  of(model: BaseChatModel, messages: BaseMessage[], options: BaseChatModel["ParsedCallOptions"]): string {
    const { context, ...own } = options as Record<string, unknown>;
    const call = this.reader.members({ parameters: model.invocationParams(options), options: own });
    return digestOf([this.identityOf(model), call, messages.map((message) => this.digestOfMessage(message))]);
  }

  /** `invocationParams` leaves out the base URL, and in a model of the user's own, everything. */
  private identityOf(model: BaseChatModel): JsonObject {
    let identity = identities.get(model);
    if (!identity) {
      identity = this.reader.members({ fields: { ...model }, given: { ...model.lc_kwargs } });
      identities.set(model, (identity = { ...identity, class: model.constructor.name, type: model._llmType() }));
    }
    return identity;
  }

  private digestOfMessage(message: BaseMessage): string {
    const hash = this.hash(message);
    if (!this.digests.has(hash)) this.digests.set(hash, digestOf(sentPartOf(message)));
    return this.digests.get(hash)!;
  }
}

function sentPartOf(message: BaseMessage): Json {
  const fields = shown(encodeInline(message), () => null) as JsonObject;
  const { type, role, name, content, tool_call_id, status } = fields;
  const calls = [fields.tool_calls, fields.invalid_tool_calls].flat().filter(isObject);
  // Clients keep the provider's form of the tool calls there too, which differs when it is streamed.
  const { parsed, tool_calls, ...extras } = isObject(fields.additional_kwargs)
    ? fields.additional_kwargs
    : ({} as JsonObject);
  const sentCalls = calls.length > 0 ? calls.map(({ id, name, args }) => [id, name, args]) : tool_calls;
  return [type, role, name, content, tool_call_id, status, sentCalls, extras] as Json;
}

function digestOf(value: Json): string {
  const inOrder = (_key: string, member: Json): Json =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member;
  return createHash("sha256").update(JSON.stringify(value, inOrder)).digest("base64url");
}
