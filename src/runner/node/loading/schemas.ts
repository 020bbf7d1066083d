/** JSON Schemas of a graph's input and context, from which the composer builds its form. */
import type { Json, JsonObject } from "../../../protocol/values";
import type { LoadedGraph } from "./load";

interface Channel {
  lc_graph_name?: string;
  operator?: unknown;
  reducer?: unknown;
  initialValueFactory?: () => unknown;
}

/** The private fields in which a `StateGraph` keeps its schemas. */
interface Builder {
  _inputDefinition?: Record<string, unknown>;
  _configSchema?: Record<string, unknown>;
}

type SchemaReaders = Record<"getInputTypeSchema" | "getConfigTypeSchema", (graph: unknown) => unknown>;

export interface Schemas {
  inputSchema?: JsonObject;
  contextSchema?: JsonObject;
}

/** Never throws: what cannot be read is left out. */
export async function describeSchemas(loaded: LoadedGraph): Promise<Schemas> {
  const builder = loaded.graph.builder as unknown as Builder | undefined;
  if (!builder) return {};
  const declared = (reader: keyof SchemaReaders): Promise<JsonObject | undefined> =>
    attempt(async () => {
      const readers = await loaded.importPackage<SchemaReaders>("@langchain/langgraph/zod/schema");
      return JSON.parse(JSON.stringify(readers[reader](loaded.graph))) as JsonObject;
    });
  const [input, context] = [await declared("getInputTypeSchema"), await declared("getConfigTypeSchema")];
  const inputSchema = await attempt(() => inputSchemaOf(loaded, Object.keys(builder._inputDefinition ?? {}), input));
  const contextKeys = Object.keys(builder._configSchema ?? {});
  const contextSchema = context ?? (contextKeys.length > 0 ? objectOf(contextKeys.map((key) => [key, {}])) : undefined);
  return { ...(inputSchema && { inputSchema }), ...(contextSchema && { contextSchema }) };
}

async function attempt<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch {
    return undefined;
  }
}

function objectOf(properties: [string, Json][]): JsonObject {
  return { type: "object", properties: Object.fromEntries(properties) };
}

function inputSchemaOf(loaded: LoadedGraph, keys: string[], declared: JsonObject | undefined): JsonObject | undefined {
  if (keys.length === 0 || keys.includes("__root__")) return undefined;
  const known = (declared?.properties ?? {}) as Record<string, JsonObject>;
  const properties = keys.map((key): [string, Json] => {
    const channel = (loaded.graph.channels[key] ?? {}) as Channel;
    const schema = known[key] ?? hintOf(channel);
    const holdsMessages =
      schema.langgraph_type === "messages" ||
      [channel.operator, channel.reducer].includes(loaded.langgraph.messagesStateReducer) ||
      (key === "messages" && (schema.type ?? "array") === "array");
    return [key, holdsMessages ? { type: "array", langgraph_type: "messages" } : schema];
  });
  return { ...declared, ...objectOf(properties) };
}

/** An Annotation's type is gone at run time. Its default is all that tells of it. */
function hintOf(channel: Channel): JsonObject {
  const value = channel.initialValueFactory?.();
  if (Array.isArray(value)) return { type: "array" };
  if (["string", "number", "boolean"].includes(typeof value)) return { type: typeof value, default: value as Json };
  return typeof value === "object" && value !== null ? { type: "object" } : {};
}
