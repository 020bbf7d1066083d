/** The arguments of a call that was left out, as JSON for the input form. */
import type { SampleCall } from "../../../../protocol/graph";
import type { Json, JsonObject } from "../../../../protocol/values";

/** Each may throw. `graph` may give the builder or the factory that the graph would come from. */
export type PeekedCall = [graph: () => unknown, input: () => unknown, config: () => unknown];

/** What the expressions of a `PeekedCall` use. */
export interface Peek {
  /** The variable has got its value. It throws if a statement that would have changed that was left out. */
  has(name: string): boolean;
  first(items: Iterable<unknown>): unknown;
  unknown(): never;
}

export interface LeftOutCall {
  graph: unknown;
  sample?: SampleCall;
  /** The keys of the input that held message objects. */
  messageKeys: string[];
}

const ROLES: Record<string, string> = { human: "user", ai: "assistant" };
const IS_ROLE = /^(?:user|human|assistant|ai|system|developer)$/;
const IS_LANGGRAPHS = /^(?:thread_id|checkpoint_(?:id|ns|map)|__.*|ls_.*)$/;

interface Message {
  _getType(): string;
  content: unknown;
  name?: string;
  tool_calls?: unknown[];
  tool_call_id?: string;
}

const isMessage = (value: unknown): value is Message => typeof (value as Partial<Message>)?._getType === "function";
const isTuple = (value: unknown): value is [string, string] =>
  Array.isArray(value) &&
  value.length === 2 &&
  value.every((part) => typeof part === "string") &&
  IS_ROLE.test(value[0]!);

export function unknown(): never {
  throw new Error("The value is not known before the script runs.");
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Throws for what JSON cannot say. */
function jsonOf(value: unknown): Json {
  if (isMessage(value)) {
    const { content, name, tool_calls, tool_call_id } = value;
    const role = ROLES[value._getType()] ?? value._getType();
    return jsonOf({ role, content, name, tool_call_id, ...(tool_calls?.length && { tool_calls }) });
  }
  if (Array.isArray(value)) {
    return value.map((item) =>
      jsonOf(isTuple(item) ? { role: ROLES[item[0]] ?? item[0], content: item[1] } : (item ?? null)),
    );
  }
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (value instanceof Date) return value.toISOString();
  const type = typeof value === "object" && (value.constructor?.name ?? "Object");
  if (type !== "Object" && type !== "Document") return unknown();
  const members = Object.entries(value as object).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([key, member]) => [key, jsonOf(member)]));
}

/** The members that are known. */
function settingsOf(config: () => unknown, key: string): JsonObject | undefined {
  const given = Object(attempt(() => Reflect.get(Object(config()), key))) as Record<string, unknown>;
  const members = Object.keys(given).flatMap((name): [string, Json][] => {
    const json = key === "configurable" && IS_LANGGRAPHS.test(name) ? undefined : attempt(() => jsonOf(given[name]));
    return json === undefined ? [] : [[name, json]];
  });
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

export function leftOutCall([graph, input, config]: PeekedCall): LeftOutCall {
  const known = attempt(() => {
    const given = input() ?? unknown();
    const sample = {
      input: jsonOf(given),
      recursionLimit: recursionLimitOf(config),
      configurable: settingsOf(config, "configurable"),
      context: settingsOf(config, "context"),
    };
    const members = Object.entries(given).filter(([, member]) => [member].flat().some(isMessage));
    return { sample, messageKeys: members.map(([key]) => key) };
  });
  return { graph: attempt(graph), messageKeys: [], ...known };
}

/** A reducer that only joins lists would hand the nodes JSON, where the script gave them message objects. */
export function withMessageObjects(input: unknown, keys: string[], toMessage: (fields: never) => unknown): unknown {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return input;
  const converted = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(converted);
    const isFields = typeof value === "object" && value !== null && "content" in value;
    return (isFields && attempt(() => toMessage(value as never))) || value;
  };
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, keys.includes(key) ? converted(value) : value]),
  );
}

function recursionLimitOf(config: () => unknown): number | undefined {
  const limit = attempt((): unknown => Reflect.get(Object(config()), "recursionLimit"));
  return Number.isSafeInteger(limit) ? (limit as number) : undefined;
}
