/** What a client needs to offer the next turn's input. */
import { readFile } from "node:fs/promises";
import { format, parse } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import type { Json } from "../../protocol/values";
import type { InputForm } from "../../protocol/client/views";
import { isObject } from "../../values/forms";
import type { Session } from "../session";

export async function inputFormOf({ graph, thread, settings }: Session): Promise<InputForm> {
  const { inputSchema, contextSchema, shape } = graph.description;
  const properties = isObject(inputSchema?.properties) ? inputSchema.properties : undefined;
  const inputKeys = properties ? Object.keys(properties) : shape.stateKeys;
  const isMarked = (key: string): boolean =>
    isObject(properties?.[key]) && properties[key].langgraph_type === "messages";
  const sampleInput = await readSample(graph.project.file);
  const named = inputKeys.length === 1 && inputKeys[0] === "messages" ? "messages" : undefined;
  return {
    inputSchema,
    contextSchema,
    chatKey: inputKeys.find(isMarked) ?? named,
    stateKeys: shape.stateKeys,
    recentInputs: thread.store.recentInputs(thread.graph),
    sampleInput,
    configurable: settings.configurable,
    context: settings.context,
  };
}

/** The sample only fills the composer, so one that is missing or broken stops nothing. */
async function readSample(graphFile: string): Promise<Json | undefined> {
  const { dir, name } = parse(graphFile);
  const bytes = await readFile(format({ dir, name, ext: ".input.json" })).catch(() => undefined);
  return bytes && (parseJsonc(new TextDecoder().decode(bytes)) as Json | undefined);
}
