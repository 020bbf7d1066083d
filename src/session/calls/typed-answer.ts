/** Makes a model's reply, or a tool's result, of what the user typed. */
import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { CallGate } from "../../protocol/runner/call-gate";
import { isTypedObject } from "../../protocol/typed-json";
import { json, type Json, type JsonObject, type Value } from "../../protocol/values";
import type { Draft } from "../edit/draft";
import { merge, newMessage } from "../edit/merge";
import { problemsOf } from "./changed-input";
import { callErrors } from "./errors";

const content = z.union([z.string(), z.array(json)], "expected a text or a list of blocks");
const speaker = z.enum(["ai", "assistant"]).optional();
const toolCall = z.looseObject({
  name: z.string("expected the tool's name").min(1),
  args: z.record(z.string(), json, "expected an object with the arguments"),
  id: z.string().nullish(),
});
const reply = z.looseObject({
  type: speaker,
  role: speaker,
  content: content.optional(),
  tool_calls: z.array(toolCall, "expected a list").optional(),
});
const result = z.looseObject({ content, status: z.enum(["success", "error"]).optional() });

export function typedAnswer(draft: Draft, gate: CallGate, typed: Json): Value {
  if (gate.callKind === "model") return newMessage(draft, replyOf(gate, typed), false);
  if (!isTypedObject(typed) || typed.type !== "tool" || !("content" in typed)) return merge(draft, undefined, typed);
  const { error } = result.safeParse(typed);
  if (error) throw callErrors.notAResult(problemsOf(error.issues).join("; "));
  if (gate.toolCallId === undefined) return merge(draft, undefined, typed.content);
  const { id, ...fields } = typed;
  return newMessage(draft, { status: "success", ...fields, name: gate.name, tool_call_id: gate.toolCallId }, false);
}

/** It may be a copy of a recorded reply, whose id would replace that message, and whose tokens were not spent. */
function replyOf({ parameters }: CallGate, typed: Json): JsonObject {
  const { data, error } = reply.safeParse(typed);
  if (error) throw callErrors.notAReply(problemsOf(error.issues).join("; "));
  const { id, role, usage_metadata, tool_call_chunks, tool_calls = [], ...fields } = data;
  if (fields.content === undefined && tool_calls.length === 0) throw callErrors.notAReply('"content" (it is missing)');
  const calls = tool_calls.map((call) => ({ ...call, id: call.id || newCallId(), type: "tool_call" }));
  // OpenAI's client parses structured output itself, and LangChain then looks only there.
  const parsed = parameters?.response_format ? parsedOf(fields.content) : undefined;
  const own = parsed === undefined ? {} : { additional_kwargs: { parsed } };
  return { ...fields, ...own, type: "ai", tool_calls: calls } as JsonObject;
}

function newCallId(): string {
  return `call_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
}

function parsedOf(text: unknown): Json | undefined {
  try {
    return typeof text === "string" ? (JSON.parse(text) as Json) : undefined;
  } catch {
    return undefined;
  }
}
