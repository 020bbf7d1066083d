/** JSON Schemas of a graph's input and context, from which the composer builds its form. */
import type { Json, JsonObject } from "../../../protocol/values";
import type { LoadedGraph } from "./load";

interface Channel {
  lc_graph_name?: string;
  operator?: unknown;
  reducer?: unknown;
  initialValueFactory?: () => unknown;
}

/** The private fields in which a `StateGraph` keeps its schemas. It drops a context that is an Annotation. */
interface Builder {
  _inputDefinition?: Record<string, unknown>;
  /** A symbol where the input is the state. */
  _inputRuntimeDefinition?: unknown;
  _schemaRuntimeDefinition?: unknown;
  _configRuntimeSchema?: unknown;
}

interface ZodObject {
  shape: Record<string, unknown>;
  pick(keys: Record<string, true>): unknown;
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
  const readers = await attempt(() => loaded.importPackage<SchemaReaders>("@langchain/langgraph/zod/schema"));
  const { _inputRuntimeDefinition: input, _schemaRuntimeDefinition: state, _configRuntimeSchema: context } = builder;
  const declaredInput = await convert(typeof input === "object" ? input : state, (schema) =>
    readers?.getInputTypeSchema({ builder: { _inputRuntimeDefinition: schema } }),
  );
  const contextSchema = await convert(context, (schema) =>
    readers?.getConfigTypeSchema({ builder: { _configRuntimeSchema: schema } }),
  );
  const keys = Object.keys(builder._inputDefinition ?? {});
  return { inputSchema: await attempt(() => inputSchemaOf(loaded, keys, declaredInput)), contextSchema };
}

/** One `z.date()` makes Zod refuse a whole object, so its fields are then converted one by one. */
async function convert(schema: unknown, read: (schema: unknown) => unknown): Promise<JsonObject | undefined> {
  const asJson = (part: unknown): JsonObject => JSON.parse(JSON.stringify(read(part))) as JsonObject;
  const byField = async (object: ZodObject): Promise<JsonObject> => {
    const fields = Object.keys(object.shape).map(async (key): Promise<[string, Json]> => {
      const field = await attempt(() => (asJson(object.pick({ [key]: true })).properties as JsonObject)[key]);
      return [key, field ?? {}];
    });
    return objectOf(await Promise.all(fields));
  };
  if (!schema) return undefined;
  return (await attempt(() => asJson(schema))) ?? attempt(() => byField(schema as ZodObject));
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
      (key === "messages" && mayBeMessages(schema));
    return [key, holdsMessages ? { type: "array", langgraph_type: "messages" } : schema];
  });
  return { ...declared, ...objectOf(properties) };
}

function mayBeMessages({ type = "array", items }: JsonObject): boolean {
  return type === "array" && ((items as JsonObject | undefined)?.type ?? "object") === "object";
}

/** An Annotation's type is gone at run time. Its default is all that tells of it. */
function hintOf(channel: Channel): JsonObject {
  const value = channel.initialValueFactory?.();
  if (Array.isArray(value)) return { type: "array" };
  if (["string", "number", "boolean"].includes(typeof value)) return { type: typeof value, default: value as Json };
  return typeof value === "object" && value !== null ? { type: "object" } : {};
}
