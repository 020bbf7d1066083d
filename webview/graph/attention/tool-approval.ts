/** Reads the requests of LangChain's human-in-the-loop middleware and of Agent Inbox, and writes the answers that each expects. */
import type { Json, JsonObject } from "../../../src/protocol/values";
import { isTypedObject } from "../../shared/json";

export interface ToolRequest {
  name: string;
  args: JsonObject;
  description?: string;
  /** It quotes a value that an edit has replaced. */
  descriptionBeforeEdit?: string;
  isMarkdown?: boolean;
  allowed: Json[];
}

export type Decision =
  { type: "approve" | "ignore" } | { type: "edit"; args: JsonObject } | { type: "reject" | "respond"; message: string };

export interface ToolApproval {
  requests: ToolRequest[];
  /** The resume value, from a decision for each request. */
  answer(decisions: Decision[]): Json;
}

const USUAL_DECISIONS = ["approve", "edit", "reject"];

/** The decisions by the switches of Agent Inbox's `config`. */
const INBOX_SWITCHES = {
  approve: "allow_accept",
  edit: "allow_edit",
  respond: "allow_respond",
  ignore: "allow_ignore",
};

const textOf = (json: Json | undefined): string | undefined => (typeof json === "string" ? json : undefined);

function toolRequest(action: Json, review?: Json): ToolRequest | undefined {
  if (!isTypedObject(action) || typeof action.name !== "string") return undefined;
  const args = action.args ?? action.arguments;
  const allowed = isTypedObject(review) ? (review.allowedDecisions ?? review.allowed_decisions) : undefined;
  if (!isTypedObject(args)) return undefined;
  return {
    name: action.name,
    args,
    // The middleware's default description goes on to repeat the name and the arguments.
    description: textOf(action.description)?.split(`\n\nTool: ${action.name}\nArgs:`)[0],
    descriptionBeforeEdit: textOf(action.descriptionBeforeEdit),
    allowed: Array.isArray(allowed) ? allowed : USUAL_DECISIONS,
  };
}

function written(decision: Decision, { name }: ToolRequest, editKey: string): Json {
  if (decision.type === "edit") return { type: "edit", [editKey]: { name, args: decision.args } };
  // Without a message, the middleware tells the model of the rejection in its own words.
  return decision.type === "reject" && !decision.message ? { type: "reject" } : decision;
}

function inboxRequest(item: Json): ToolRequest | undefined {
  if (!isTypedObject(item) || !isTypedObject(item.action_request) || !isTypedObject(item.config)) return undefined;
  const { config, description } = item;
  const { action: name, args = {} } = item.action_request;
  const allowed = Object.entries(INBOX_SWITCHES).flatMap(([type, key]) => (config[key] === true ? type : []));
  if (typeof name !== "string" || !isTypedObject(args) || allowed.length === 0) return undefined;
  return { name, args, allowed, description: textOf(description), isMarkdown: true };
}

function inboxResponse(decision: Decision, { name: action, args }: ToolRequest): Json {
  if (decision.type === "approve") return { type: "accept", args: { action, args } };
  if (decision.type === "edit") return { type: "edit", args: { action, args: decision.args } };
  return decision.type === "respond" ? { type: "response", args: decision.message } : { type: "ignore", args: null };
}

/** Agent Inbox answers with a list, also to a request that is in none, so that is what such code reads. */
function readInboxRequests(items: Json[]): ToolApproval | undefined {
  const requests = items.map(inboxRequest);
  if (requests.length === 0 || !requests.every((request) => request !== undefined)) return undefined;
  return { requests, answer: (decisions) => decisions.map((one, index) => inboxResponse(one, requests[index]!)) };
}

/** `undefined` for any other interrupt. */
export function readToolApproval(value: Json): ToolApproval | undefined {
  if (Array.isArray(value)) return readInboxRequests(value);
  if (!isTypedObject(value)) return undefined;
  if ("action_request" in value) return readInboxRequests([value]);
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
