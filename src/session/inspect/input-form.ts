/** What a client needs to offer the next turn's input. */
import { isDeepStrictEqual } from "node:util";
import { readSample, samplePathOf } from "../../project/sample-input";
import type { InputForm } from "../../protocol/client/turns";
import { UserError } from "../../protocol/errors";
import { HIDDEN } from "../../protocol/names";
import { plainJson } from "../../protocol/typed-json";
import type { Json, JsonObject } from "../../protocol/values";
import { isObject } from "../../values/forms";
import { mapLeaves } from "../credentials/leaves";
import type { Secrets } from "../credentials/secrets";
import type { Scene } from "../scene";
import type { Settings } from "../settings";
import type { Target } from "../targets/target";
import { settingsAt } from "../turn-settings/in-force";
import { contextFormOf } from "../turn-settings/view";
import { recentInputsOf, withoutLargeData } from "./recent-inputs";

export function inputFormOf({ thread, position }: Scene, target: Target, settings: Settings): InputForm {
  const { inputSchema, shape } = target.description;
  const properties = isObject(inputSchema?.properties) ? inputSchema.properties : undefined;
  const inputKeys = properties ? Object.keys(properties) : shape.stateKeys;
  const isMarked = (key: string): boolean =>
    isObject(properties?.[key]) && properties[key].langgraph_type === "messages";
  const named = inputKeys.length === 1 && inputKeys[0] === "messages" ? "messages" : undefined;
  const { sampleInput, sampleError } = sampleOf(target);
  const { recentInputs, abbreviatedInputs } = recentInputsOf(thread);
  const asTyped = {
    recentInputs,
    sampleInput: sampleInput && withoutLargeData(sampleInput),
    ...settings.offeredAfter(settingsAt({ thread, position })),
  };
  const plain = plainJson(asTyped as JsonObject) as typeof asTyped;
  return {
    inputSchema,
    ...contextFormOf(target),
    chatKey: inputKeys.find(isMarked) ?? named,
    stateKeys: shape.stateKeys,
    ...plain,
    abbreviatedInputs,
    sampleError,
    asTyped: isDeepStrictEqual(plain, asTyped) ? undefined : asTyped,
  };
}

/** A script's call has the values that it computed, such as a key from the environment. */
function withoutCredentials(input: Json | undefined, secrets: Secrets): Json | undefined {
  if (input == null) return undefined;
  const clean = mapLeaves(input, (leaf, { isCredential }) =>
    isCredential ? HIDDEN : typeof leaf === "string" ? secrets.hide(leaf) : leaf,
  );
  // One in a key cannot be hidden without changing the input's shape.
  return secrets.certain.occurIn(JSON.stringify(clean)) ? undefined : clean;
}

/** The sample only fills the composer, so one that is missing or broken stops nothing. */
function sampleOf({ project, description, secrets }: Target): Pick<InputForm, "sampleInput" | "sampleError"> {
  const path = samplePathOf(project.file);
  try {
    const own = readSample(path);
    return { sampleInput: own === undefined ? withoutCredentials(description.sample?.input, secrets) : own };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { sampleError: { message: error.message, source: error.source ?? { path, line: 1 } } };
  }
}
