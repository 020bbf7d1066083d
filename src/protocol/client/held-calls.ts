/** A model or tool call that waits for the user, and the tool calls that a run would make a second time. */
import * as z from "zod";
import type { GraphError } from "../graph";
import { json, type Json } from "../values";

/** The exception breakpoint filter. */
export const FAILED_CALLS = "failedCalls";

/** For all tools or none, or for those with these names. */
export const reuseToolResults = z.union([z.boolean(), z.array(z.string())]);
export type ToolReuse = z.infer<typeof reuseToolResults>;

export function isReused(reuse: ToolReuse, tool: string): boolean {
  return Array.isArray(reuse) ? reuse.includes(tool) : reuse;
}

export const callRelease = z.object({ input: json.optional(), output: json.optional(), error: z.string().optional() });
export type CallRelease = z.infer<typeof callRelease>;

export interface HeldCallOutline {
  /** Another for each time that a call is held. */
  id: string;
  kind: "model" | "tool";
  name: string;
  node: string;
  /** The node's, as in `research/tools`. */
  path: string;
  /** It has been made, and has failed with this. */
  error?: GraphError;
  /** How often its task has had this call fail, with this time. */
  failures?: number;
  /** Part of the reply had reached the node by then, so it can only fail. */
  isPartial?: boolean;
  /** Reuse is on for it, and the record has its answer: going on does not make it. */
  isOnRecord?: boolean;
  /** How many other calls wait behind it. */
  waiting: number;
}

export interface HeldCallView extends HeldCallOutline {
  /** A tool's arguments, or a model's messages. */
  input: Json;
}

export interface RepeatedTool {
  name: string;
  /** Each as in `send_mail("ann@example.com")`. */
  calls: string[];
  /** The user had changed the arguments of one. The node's own are not on record. */
  isChanged?: boolean;
  /** The record cannot stand in for one of them, which is made again whatever the switch says. */
  isBeyondReuse?: boolean;
}

export interface HeldCallBodies {
  "langgraph/heldCall": HeldCallView;
  "langgraph/releaseCall": Record<string, never>;
  "langgraph/repeatedCalls": { tools: RepeatedTool[] };
}
