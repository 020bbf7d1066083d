/** What a client needs to offer the next turn's input. */
import { readFile } from "node:fs/promises";
import { format, parse } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import type { InputForm } from "../../protocol/client/views";
import type { Json } from "../../protocol/values";
import { isObject } from "../../values/forms";
import type { Scene } from "../scene";
import type { Settings } from "../settings";
import type { Target } from "../targets/target";

export async function inputFormOf({ thread, position }: Scene, target: Target, settings: Settings): Promise<InputForm> {
  const { inputSchema, contextSchema, shape } = target.description;
  const properties = isObject(inputSchema?.properties) ? inputSchema.properties : undefined;
  const inputKeys = properties ? Object.keys(properties) : shape.stateKeys;
  const isMarked = (key: string): boolean =>
    isObject(properties?.[key]) && properties[key].langgraph_type === "messages";
  const sampleInput = await readSample(target.project.file);
  const named = inputKeys.length === 1 && inputKeys[0] === "messages" ? "messages" : undefined;
  return {
    inputSchema,
    contextSchema,
    chatKey: inputKeys.find(isMarked) ?? named,
    stateKeys: shape.stateKeys,
    recentInputs: thread.store.recentInputs(thread.graph),
    sampleInput,
    ...settings.offeredAfter(thread.turnOf(position[0]?.checkpoint.id)),
  };
}

/** The sample only fills the composer, so one that is missing or broken stops nothing. */
async function readSample(graphFile: string): Promise<Json | undefined> {
  const { dir, name } = parse(graphFile);
  const bytes = await readFile(format({ dir, name, ext: ".input.json" })).catch(() => undefined);
  return bytes && (parseJsonc(new TextDecoder().decode(bytes)) as Json | undefined);
}
