/** Finds the schema of a state key, which a `StateGraph` keeps in private fields. */
import type { ConformParams } from "../../../protocol/runner/conform";

interface Builder {
  nodes: Record<string, { input?: object } | undefined>;
  _schemaDefinition?: object;
  _schemaDefinitions?: Map<object, unknown>;
  _schemaRuntimeDefinition?: unknown;
  _inputRuntimeDefinition?: unknown;
  _outputRuntimeDefinition?: unknown;
  _metaRegistry?: { get(schema: unknown): { reducer?: { schema?: unknown } } | undefined };
}

/** By the channels that were made from each. */
const schemas = new WeakMap<object, unknown>();

/** Of a node's own `input` schema, LangGraph keeps only the channels. Call this before the user's code loads. */
export function rememberSchemas(langgraph: { StateGraph: { prototype: object } } | undefined): void {
  const builder = langgraph?.StateGraph.prototype as { _getChannelsFromSchema?(schema: unknown): object } | undefined;
  const original = builder?._getChannelsFromSchema;
  if (!original) return;
  builder._getChannelsFromSchema = function (schema) {
    const channels = original.call(this, schema);
    schemas.set(channels, schema);
    return channels;
  };
}

/** Nothing for a key with no declared type, such as an Annotation's. */
export function schemaOfKey(graph: { builder?: unknown }, of: ConformParams["of"], node: string, key: string): unknown {
  const builder = graph.builder as Builder | undefined;
  if (!builder) return undefined;
  const { _schemaRuntimeDefinition: state, _inputRuntimeDefinition: input, _outputRuntimeDefinition: output } = builder;
  const own = builder.nodes[node]?.input;
  const objects = {
    state: [state, input, output, ...[...(builder._schemaDefinitions?.keys() ?? [])].map((each) => schemas.get(each))],
    send: own && own !== builder._schemaDefinition ? [schemas.get(own)] : [],
    input: [input, state],
  }[of];
  const field = objects.map((object) => fieldOf(object, key)).find(Boolean);
  const { valueSchema = field, inputSchema = field } = Object(field) as Record<string, unknown>;
  return of === "input" ? (builder._metaRegistry?.get(field)?.reducer?.schema ?? inputSchema) : valueSchema;
}

/** A Zod object has a `shape`, and a `StateSchema` has `fields`. */
function fieldOf(object: unknown, key: string): unknown {
  const { shape, fields = shape ?? {} } = Object(object) as { shape?: object; fields?: object };
  return Object.hasOwn(fields, key) ? Reflect.get(fields, key) : undefined;
}
