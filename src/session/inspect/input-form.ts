/** What a client needs to offer the next turn's input. */
import { isDeepStrictEqual } from "node:util";
import { isPython } from "../../project/graph-place";
import { readSample, samplePathOf } from "../../project/sample-input";
import type { InputForm } from "../../protocol/client/views";
import { UserError } from "../../protocol/errors";
import { plainJson } from "../../protocol/typed-json";
import type { JsonObject } from "../../protocol/values";
import { isObject } from "../../values/forms";
import { defaultsOf } from "../../values/schemas";
import type { Scene } from "../scene";
import type { Settings } from "../settings";
import type { Target } from "../targets/target";

export function inputFormOf({ thread, position }: Scene, target: Target, settings: Settings): InputForm {
  const { inputSchema, contextSchema, shape } = target.description;
  const properties = isObject(inputSchema?.properties) ? inputSchema.properties : undefined;
  const inputKeys = properties ? Object.keys(properties) : shape.stateKeys;
  const isMarked = (key: string): boolean =>
    isObject(properties?.[key]) && properties[key].langgraph_type === "messages";
  const named = inputKeys.length === 1 && inputKeys[0] === "messages" ? "messages" : undefined;
  const { sampleInput, sampleError } = sampleIn(samplePathOf(target.project.file));
  const asTyped = {
    recentInputs: thread.store.recentInputs(thread.graph),
    sampleInput,
    ...settings.offeredAfter(thread.turnOf(position[0]?.checkpoint.id)),
  };
  const plain = plainJson(asTyped as JsonObject) as typeof asTyped;
  return {
    inputSchema,
    contextSchema,
    contextDefaults: contextSchema && !isPython(target.project.file) ? defaultsOf(contextSchema) : undefined,
    chatKey: inputKeys.find(isMarked) ?? named,
    stateKeys: shape.stateKeys,
    ...plain,
    sampleError,
    asTyped: isDeepStrictEqual(plain, asTyped) ? undefined : asTyped,
  };
}

/** The sample only fills the composer, so one that is missing or broken stops nothing. */
function sampleIn(path: string): Pick<InputForm, "sampleInput" | "sampleError"> {
  try {
    return { sampleInput: readSample(path) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { sampleError: { message: error.message, source: error.source ?? { path, line: 1 } } };
  }
}
