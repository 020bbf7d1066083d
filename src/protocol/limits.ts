/** The limits that every runner keeps. They stand apart from the schemas, so that a runner need not load zod. */

export const LIST_WIDTH = 16;

/** Deeper values are cut off with a lossy tag, far below any runtime's stack limit. */
export const MAX_VALUE_DEPTH = 200;

/**
 * A larger blob is replaced by a lossy tag, far below any runtime's longest text. A text counts its characters, a
 * number or the like `SCALAR_SIZE`, and a list or an object `CONTAINER_SIZE` besides its members.
 */
export const MAX_VALUE_SIZE = 64_000_000;
export const SCALAR_SIZE = 8;
export const CONTAINER_SIZE = 64;

/** A longer list is one blob, as a row for each item would take seconds to write. */
export const MAX_SPLIT_LENGTH = 50_000;

/** How long a runner's events may wait, so that a step is one message. */
export const REPORT_DELAY_MS = 5;

export const EXPRESSION_TIME_LIMIT_MS = 2000;

/** Of a graph's own long-term store. */
export const MAX_LISTED_ITEMS = 1000;

/** Each look for a change in place reads the whole state, so a wider step is not told apart by node. */
export const MAX_PROBED_TASKS = 32;

/** As `MAX_VALUE_SIZE`, for an untracked value or a default. Those are written anew at each step, only to be shown. */
export const MAX_UNSAVED_SIZE = 200_000;

/** The one of `AGENT_BOOKKEEPING` that users want to see. */
export const AGENT_ANSWER = "structuredResponse";

/**
 * The untracked values in which LangChain's agents keep their counts, their route and their answer. A run from the past
 * needs them, so they are recorded. Any other may be untracked because it is a secret.
 */
export const AGENT_BOOKKEEPING = ["run_model_call_count", "run_tool_call_count", "jumpTo", AGENT_ANSWER];

/** The JSON-RPC code of a load that failed for want of a call that it left out. The host adds what to do about it. */
export const NEEDS_CALL_CODE = 2;

/** Regular expressions for the ends of the paths to which providers' clients post. Loading knows a model call by them. */
export const MODEL_PATHS = [
  "/completions",
  "/responses",
  "/v1/messages",
  "/v[12]/chat",
  "/api/(chat|generate)",
  "/model/.*/(converse|invoke).*",
  ":(stream)?([gG]enerateContent|[rR]awPredict)",
];
export const EMBEDDINGS_PATHS = ["/embed", "/embeddings", ":embedContent", ":batchEmbedContents"];

/** So much of the end of its output a runner keeps, as the prompt of a read that has none. */
export const PRINTED_TAIL_LENGTH = 2000;
