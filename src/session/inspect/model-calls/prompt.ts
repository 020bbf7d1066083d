/** Reads a recorded model call as a system prompt, tools, settings and messages, whichever client made it. */
import type { ToolView } from "../../../protocol/client/model-calls";
import type { Hash, Json, JsonObject } from "../../../protocol/values";
import type { CallRecord } from "../../../store/records";
import type { Values } from "../../../store/values";
import { isObject } from "../../../values/forms";
import { withoutTransport } from "../../calls/model-settings";
import { messageType } from "../../conversation";

export interface Prompt {
  system: string;
  tools: ToolView[];
  settings: JsonObject;
  /** All of its messages, and how many of them are the system prompt. */
  items: Hash[];
  leading: number;
}

/** Settings in which a client takes the system prompt. */
const SYSTEM_SETTINGS = ["instructions", "system", "systemInstruction", "system_instruction"];
/** Settings that only hold others. */
const GROUPS = ["generationConfig", "generation_config", "model_kwargs"];
/** What is shown apart. A client's notes to itself, which start with an underscore, are no settings either. */
const NO_SETTINGS = ["model_name", "tools", "functions", ...SYSTEM_SETTINGS];

/** A model that completes a text has one message. */
export function itemsOf(values: Values, { input }: CallRecord): Hash[] {
  return values.items(input) ?? [input];
}

export function promptOf(values: Values, call: CallRecord): Prompt {
  const given = call.parameters === undefined ? {} : values.shown(call.parameters);
  const parameters = ungrouped(isObject(given) ? given : {});
  const items = itemsOf(values, call);
  const firstOther = items.findIndex((item) => messageType(values.read(item)) !== "system");
  const leading = firstOther < 0 ? items.length : firstOther;
  const system = [
    ...SYSTEM_SETTINGS.map((name) => parameters[name]),
    ...items.slice(0, leading).map((item) => values.shown(item)),
  ];
  const own = Object.entries(parameters).filter(
    ([name, value]) => !name.startsWith("_") && !NO_SETTINGS.includes(name) && !isUnset(value),
  );
  return {
    system: system.flatMap(textsOf).join("\n\n"),
    tools: [parameters.tools ?? [], parameters.functions ?? []].flat().flatMap(toolsOf),
    settings: { model: call.name, ...(withoutTransport(Object.fromEntries(own)) as JsonObject) },
    items,
    leading,
  };
}

function ungrouped(parameters: JsonObject): JsonObject {
  const entries = Object.entries(parameters).flatMap(([name, value]): [string, Json][] =>
    GROUPS.includes(name) && isObject(value) ? Object.entries(value) : [[name, value]],
  );
  return Object.fromEntries(entries);
}

function isUnset(value: Json | undefined): boolean {
  return value == null || (typeof value === "object" && Object.keys(value).length === 0);
}

function textsOf(part: Json | undefined): string[] {
  if (typeof part === "string") return part === "" ? [] : [part];
  if (Array.isArray(part)) return part.flatMap(textsOf);
  return isObject(part) ? textsOf(part.text ?? part.content ?? part.parts) : [];
}

function toolsOf(tool: Json): ToolView[] {
  if (!isObject(tool)) return [{ name: String(tool) }];
  const declarations = tool.functionDeclarations ?? tool.function_declarations;
  if (Array.isArray(declarations)) return declarations.flatMap(toolsOf);
  const { function: inner, ...around } = tool;
  const { type, name, description, ...rest } = isObject(inner) ? { ...around, ...inner } : around;
  const { parameters, input_schema, parametersJsonSchema, parameters_json_schema, ...others } = rest;
  const options = Object.fromEntries(Object.entries(others).filter(([, value]) => value !== null));
  if (type != null && type !== "function" && type !== name && name != null) options.type = type;
  const schema = parameters ?? input_schema ?? parametersJsonSchema ?? parameters_json_schema;
  return [
    {
      // Gemini names a tool of its own by its only key.
      name: String(name ?? type ?? Object.keys(options)[0] ?? "tool"),
      ...(typeof description === "string" && description !== "" && { description }),
      ...(schema != null && { parameters: schema }),
      ...(Object.keys(options).length > 0 && { options }),
    },
  ];
}
