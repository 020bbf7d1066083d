/** Keeps the clients of the newest model calls, so that one can be sent again. */
import { randomUUID } from "node:crypto";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { KEPT_CLIENTS } from "../../../../protocol/limits";
import type { Resend } from "../../../../protocol/runner/tries";
import type { JsonObject } from "../../../../protocol/values";
import { ownOptions } from "./setup";

export interface Client {
  model: BaseChatModel;
  /** The prototype of the `BaseChatModel` that the model extends. */
  base: BaseChatModel;
  options: object;
  streams: boolean;
}

/** `bound` is what OpenAI's client keeps of `bindTools`, in a copy of itself. */
export type PlainOptions = { own: JsonObject; bound?: JsonObject };

const PROCESS = randomUUID().slice(0, 8);
const DEEPEST = 60;
const kept = new Map<string, Client>();
let count = 0;

export function keepClient({ model, base, options, streams }: Client): Resend {
  // The rest belongs to the run, and would keep all of it in memory.
  const own = Object.fromEntries(
    Object.entries(ownOptions(options)).filter(([name, value]) => name !== "signal" && typeof value !== "function"),
  );
  const key = `${PROCESS}-${++count}`;
  kept.set(key, { model, base, options: own, streams });
  kept.delete(`${PROCESS}-${count - KEPT_CLIENTS}`);
  const all = { own, bound: (model as { defaultOptions?: unknown }).defaultOptions };
  return { key, streams: streams || undefined, options: isPlain(all) ? (all as JsonObject) : undefined };
}

export function keptClient(key: string): Client | undefined {
  return kept.get(key);
}

function isPlain(value: unknown, depth = 0): boolean {
  if (value == null || typeof value === "string" || typeof value === "boolean") return true;
  if (typeof value !== "object") return Number.isFinite(value);
  const isData = Array.isArray(value) || [null, Object.prototype].includes(Object.getPrototypeOf(value));
  return isData && depth < DEEPEST && Object.values(value).every((member) => isPlain(member, depth + 1));
}
