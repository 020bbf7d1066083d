/** What a model saw in one call, and how that differs from the call before. Long texts and files are abbreviated. */
import * as z from "zod";
import type { Json, JsonObject } from "../values";
import type { Call } from "./calls";
import type { KeyChange } from "./history";
import type { Message } from "./views";

const at = { checkpointId: z.string().optional() };
const count = z.number().int().min(0).optional();
const whole = z.boolean().optional();

export const modelCallArguments = {
  "langgraph/modelCall": z.object({ ...at, callId: z.string(), whole }),
  "langgraph/callMessages": z.object({ callId: z.string(), start: count, count, whole }),
  "langgraph/callOfMessage": z.object({ ...at, key: z.string(), messageId: z.string() }),
} as const;

/** In one form for every provider. A provider's own tool, such as its web search, has only `options`. */
export interface ToolView {
  name: string;
  description?: string;
  /** The JSON Schema of its arguments. */
  parameters?: Json;
  options?: JsonObject;
}

/** Messages that follow one another. `start` counts in this call, and `startBefore` in the call before. */
export interface MessageRun {
  kind: "same" | "added" | "removed" | "changed";
  start: number;
  startBefore: number;
  count: number;
  /** The first few, unless they are the same. `langgraph/callMessages` has all. */
  messages: Message[];
  /** Of `changed`: those as they were. */
  before?: Message[];
}

export interface CallDifference {
  /** The call before, on this branch, by the same node and agent. */
  previous: {
    callId: string;
    name: string;
    step: number;
    /** Where it was made: in the same `step`, the same `run` of its graph, another run in this `turn`, or an earlier turn. */
    within: "step" | "run" | "turn" | "thread";
  };
  /** Only if it has changed. */
  system?: { before: string; after: string };
  tools: { added: string[]; removed: string[]; changed: { before: ToolView; after: ToolView }[] };
  settings: KeyChange[];
  /** Of the messages after the system prompt, in order. */
  messages: MessageRun[];
}

export interface ModelCallView {
  /** As `langgraph/calls` has it with `brief`. */
  call: Call;
  /** That of the checkpoint which its step made. */
  step: number;
  /** The text of the system messages that lead. */
  system: string;
  tools: ToolView[];
  /** Under the client's own names. */
  settings: JsonObject;
  /** The messages after the system prompt. */
  messages: { start: number; count: number };
  /** Left out for its first call. */
  difference?: CallDifference;
}

export interface ModelCallBodies {
  "langgraph/modelCall": ModelCallView;
  "langgraph/callMessages": { total: number; messages: Message[] };
  "langgraph/callOfMessage": { callId?: string; isExact: boolean };
}
