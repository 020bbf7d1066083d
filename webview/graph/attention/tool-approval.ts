/** Reads the requests of LangChain's human-in-the-loop middleware, and writes the answers that it expects. */
import type { Json, JsonObject } from "../../../src/protocol/values";
import { isObject } from "../../shared/json";

export interface ToolRequest {
  name: string;
  args: JsonObject;
  description?: string;
  allowed: Json[];
}

export type Decision =
  { type: "approve" } | { type: "edit"; args: JsonObject } | { type: "reject" | "respond"; message: string };

export interface ToolApproval {
  requests: ToolRequest[];
  /** The resume value, from a decision for each request. */
  answer(decisions: Decision[]): Json;
}

const USUAL_DECISIONS = ["approve", "edit", "reject"];

function toolRequest(action: Json, review?: Json): ToolRequest | undefined {
  if (!isObject(action) || typeof action.name !== "string") return undefined;
  const args = action.args ?? action.arguments;
  const allowed = isObject(review) ? (review.allowedDecisions ?? review.allowed_decisions) : undefined;
  if (!isObject(args)) return undefined;
  return {
    name: action.name,
    args,
    description: typeof action.description === "string" ? action.description : undefined,
    allowed: Array.isArray(allowed) ? allowed : USUAL_DECISIONS,
  };
}

function written(decision: Decision, { name }: ToolRequest, editKey: string): Json {
  if (decision.type === "edit") return { type: "edit", [editKey]: { name, args: decision.args } };
  // Without a message, the middleware tells the model of the rejection in its own words.
  return decision.type === "reject" && !decision.message ? { type: "reject" } : decision;
}

/** `undefined` for any other interrupt. */
export function readToolApproval(value: Json): ToolApproval | undefined {
  if (!isObject(value)) return undefined;
  if (value.type === "tool_approval") {
    const request = toolRequest(value);
    return request && { requests: [request], answer: ([decision]) => written(decision!, request, "edited_action") };
  }
  const actions = value.actionRequests ?? value.action_requests;
  const reviews = value.reviewConfigs ?? value.review_configs;
  if (!Array.isArray(actions) || !Array.isArray(reviews) || actions.length === 0) return undefined;
  const requests = actions.map((action, index) => toolRequest(action, reviews[index]));
  if (!requests.every((request) => request !== undefined)) return undefined;
  const editKey = value.actionRequests ? "editedAction" : "edited_action";
  return {
    requests,
    answer: (decisions) => ({ decisions: decisions.map((one, index) => written(one, requests[index]!, editKey)) }),
  };
}
