/** Reads what a call's parameters leave out: the model's class and fields, and the call's own options. */
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Json, JsonObject } from "../../../../protocol/values";
import type { ModelLibraries } from "../../loading/libraries";
import { SettingsReader } from "./settings";

/** A node's config, which LangChain.js leaves among the options of a call that is given it. */
const CONFIG = new Set([
  ...["callbacks", "tags", "metadata", "runName", "runId", "configurable", "recursionLimit", "maxConcurrency"],
  ...["executionInfo", "serverInfo", "control", "store", "durability", "checkpointDuring", "encoding", "subgraphs"],
  ...["streamMode", "inputKeys", "outputKeys", "interruptBefore", "interruptAfter", "debug", "context"],
]);

/** As first seen, so that what a model notes about its own calls, such as their number, does not count. */
const identities = new WeakMap<object, JsonObject>();

export function setupOf(models: ModelLibraries, model: BaseChatModel, options: object): JsonObject {
  const reader = new SettingsReader(models, (value): Json | undefined =>
    value instanceof models.chat.BaseChatModel ? identityOf(value) : undefined,
  );
  function identityOf(each: BaseChatModel): JsonObject {
    if (!identities.has(each)) {
      const fields = reader.members({ ...each });
      const given = reader.members({ ...each.lc_kwargs });
      identities.set(each, { class: each.constructor.name, type: each._llmType(), fields, given });
    }
    return identities.get(each)!;
  }
  return { model: identityOf(model), options: reader.members(ownOptions(options)) };
}

export function ownOptions(options: object): object {
  return Object.fromEntries(Object.entries(options).filter(([name]) => !CONFIG.has(name)));
}
