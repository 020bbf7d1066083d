/** A model's reply holds copies of its text and calls in its provider's form, which clients prefer. They follow an edit. */
import { isDeepStrictEqual } from "node:util";
import type { Fields, Value } from "../../../protocol/values";
import type { Values } from "../../../store/values";
import { messageType, providerOf, toolCallsOf } from "../../conversation";
import { withFields, withMembers } from "../members";
import { isThought, listOf, omittingIn, partsOf, sealOf } from "./blocks";
import { argumentsText, callsIn, editsOfBlocks, withCallBlocks } from "./call-blocks";
import { replyErrors } from "./errors";
import { withFirstCallSigned } from "./gemini";
import { withMendedCalls } from "./mended-calls";
import { asWrittenByHand, isFromResponses } from "./responses";

/** In `additional_kwargs`. A client sends each only where it is there, so they can simply go. */
const COPIES_OF_CALLS = ["tool_calls", "function_call"];
const COPIES_OF_TEXT = ["originalTextContentBlock", "parsed", "refusal", "audio"];

/** `old` is nothing for a new message, which is then taken to be for the provider of the others, `usualProvider`. */
export function withCopiesFollowed(values: Values, old: Value | undefined, next: Value, usualProvider?: string): Value {
  if (messageType(next) !== "ai") return next;
  const was = partsOf(old);
  let reply = withMendedCalls(was, withBlockEdits(was, partsOf(next)));
  // A new message may be a copy of another, with the blocks of calls that it no longer has.
  const before = old === undefined && reply.tool_calls ? callsIn(listOf(reply.content)) : toolCallsOf(was);
  const after = toolCallsOf(reply);
  const areCallsNew = !isDeepStrictEqual(before, after);
  const isTextNew = !isDeepStrictEqual(was.content, reply.content);
  if (!areCallsNew && !isTextNew) {
    checkNoCopyEdited(was, reply);
    return next;
  }
  checkThoughts(was, reply);

  const provider = providerOf(reply) ?? providerOf(was) ?? usualProvider;
  const required = isStandard(reply) ? "tool_call" : provider === "google" ? "functionCall" : undefined;
  const blocks = blocksOf(was, reply, required);
  if (blocks) {
    const content = withCallBlocks(values, blocks, { before, after }, required).filter((block) => !isBlank(block));
    // Anthropic and OpenAI refuse a thought that leads to nothing.
    while (after.length === 0 && content.length > 0 && isThought(content.at(-1)!)) content.pop();
    reply = { ...reply, content: content.length + after.length === 0 && !isStandard(reply) ? "" : content };
  }
  reply = omittingIn(reply, "additional_kwargs", ...COPIES_OF_TEXT, ...(areCallsNew ? COPIES_OF_CALLS : []));
  if (areCallsNew && reply.tool_call_chunks) reply = { ...reply, tool_call_chunks: chunksOf(values, after) };
  if ([was, reply].some(isFromResponses)) reply = asWrittenByHand(reply);
  reply = withFirstCallSigned(was, reply, provider);
  return withFields(next, reply);
}

/** Anthropic and Gemini refuse a reply with nothing in it, and an empty list of blocks suits no provider. */
export function isEmptied(message: Value): boolean {
  const reply = partsOf(message);
  if (messageType(message) !== "ai" || toolCallsOf(reply).length > 0) return false;
  if (Array.isArray(reply.content)) return reply.content.length === 0;
  return isBlank(reply.content ?? "") && /^(?:anthropic|google)/.test(providerOf(reply) ?? "");
}

/** LangChain's own form of content, which is always a list. */
function isStandard({ response_metadata }: Fields): boolean {
  return partsOf(response_metadata).output_version === "v1";
}

function isBlank(block: Value): boolean {
  const { type, text, ...rest } = typeof block === "string" ? { type: "text", text: block } : partsOf(block);
  return (
    type === "text" &&
    typeof text === "string" &&
    text.trim() === "" &&
    !("extras" in rest || "thoughtSignature" in rest)
  );
}

/** A text in place of a list stays a text, unless the client needs blocks beside it. */
function blocksOf(was: Fields, reply: Fields, required: string | undefined): Value[] | undefined {
  if (Array.isArray(reply.content)) return reply.content;
  if (typeof reply.content !== "string") return undefined;
  const hasCalls = toolCallsOf(reply).length > 0;
  // Anthropic wants its thinking back with the calls that it led to.
  const thoughts = hasCalls && !isFromResponses(was) ? listOf(was.content).filter(sealOf) : [];
  const needsBlocks = isStandard(reply) || thoughts.length > 0 || (hasCalls && required !== undefined);
  return needsBlocks ? [...thoughts, { type: "text", text: reply.content }] : undefined;
}

/** A call follows its block where only that was edited. */
function withBlockEdits(was: Fields, reply: Fields): Fields {
  const calls = listOf(reply.tool_calls);
  if (calls.length === 0 || !isDeepStrictEqual(was.tool_calls, calls)) return reply;
  const edits = editsOfBlocks(calls.map(partsOf), listOf(was.content), listOf(reply.content));
  return { ...reply, tool_calls: calls.map((call, order) => withMembers(call, edits[order]!)) };
}

/** A streamed reply's calls are worked out from these whenever it is loaded. */
function chunksOf(values: Values, calls: Fields[]): Value[] {
  return calls.map(({ id = null, name = null, args }, index) => ({
    type: "tool_call_chunk",
    id,
    name,
    args: argumentsText(values, args),
    index,
  }));
}

function checkThoughts(was: Fields, reply: Fields): void {
  const textOf = (block: Value): unknown[] => ["thinking", "reasoning", "summary"].map((name) => partsOf(block)[name]);
  for (const block of listOf(reply.content).filter(sealOf)) {
    const sealed = listOf(was.content).filter((old) => sealOf(old) === sealOf(block));
    const isAsItWas = sealed.some((old) => isDeepStrictEqual(textOf(old), textOf(block)));
    if (sealed.length > 0 && !isAsItWas) throw replyErrors.sealedThought();
  }
}

function checkNoCopyEdited(was: Fields, reply: Fields): void {
  const [before, after] = [was, reply].map(({ response_metadata }) => partsOf(response_metadata).output);
  if (listOf(after).length > 0 && !isDeepStrictEqual(before, after))
    throw replyErrors.onlyACopy("response_metadata.output");
}
