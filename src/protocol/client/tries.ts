/** Sending a recorded model call again, and taking a reply as its answer. */
import * as z from "zod";
import type { GraphError } from "../graph";
import { MOST_REPEATS } from "../limits";
import { json, jsonObject } from "../values";
import type { Message } from "./views";

const recordedCall = {
  checkpointId: z.string().optional(),
  index: z.number().int().min(0).optional(),
  callId: z.string().optional(),
};
export type CallChoice = z.infer<z.ZodObject<typeof recordedCall>>;

export const tryArguments = {
  "langgraph/tryCall": z.object({
    ...recordedCall,
    input: json.optional(),
    settings: jsonObject.optional(),
    repeat: z.number().int().min(1).max(MOST_REPEATS).optional(),
    timeout: z.number().positive().max(86_400).optional(),
  }),
  "langgraph/stopTries": z.object({}),
  "langgraph/takeReply": z.object({ ...recordedCall, stopId: z.number().optional(), output: json }),
} as const;

export interface TriedCall {
  /** In the order in which they came. */
  outputs: Message[];
  /** One for each time that gave no reply. */
  errors: GraphError[];
  /** What it took to find the client, where the user should know. */
  note?: string;
}

export interface TryBodies {
  "langgraph/tryCall": TriedCall;
  "langgraph/stopTries": Record<string, never>;
  "langgraph/takeReply": Record<string, never>;
}
