/** A recorded model or tool call, and what the calls of a thread have used. */
import type { GraphError } from "../graph";
import type { ByHand, Usage } from "../runner/events";
import type { Json } from "../values";
import type { NodePath } from "./views";

export interface Call {
  id: string;
  kind: "model" | "tool";
  node: string;
  path: NodePath;
  /** The name of the prebuilt agent that made a model call. */
  agent?: string;
  name: string;
  input: Json;
  output: Json;
  parameters?: Json;
  usage?: Usage;
  error?: GraphError;
  durationMs: number;
  reused?: boolean;
  /** The user gave it other input, answered it, or made it fail. */
  byHand?: ByHand;
  /** What the node gave it, where the user has changed that. */
  originalInput?: Json;
}

export interface UsageReport {
  /** Over every branch, as providers reported it. Reused replies cost nothing and are not in it. */
  total: Usage;
  byNode: { path: NodePath; calls: number; usage: Usage }[];
  /** Model calls that reported no usage. */
  unreportedCalls: number;
  savedTokens: number;
  /** The conversation's size along the cursor's branch. The estimate is a token for four characters. */
  history: { checkpointId: string; step: number; messages: number; estimatedTokens: number }[];
}
