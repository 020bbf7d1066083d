/** The limits that every runner keeps. They stand apart from the schemas, so that a runner need not load zod. */

export const LIST_WIDTH = 16;

/** Deeper values are cut off with a lossy tag, far below any runtime's stack limit. */
export const MAX_VALUE_DEPTH = 200;

/**
 * A larger text or value is replaced by a lossy tag, far below any runtime's longest text. A text counts its characters, a
 * number or the like `SCALAR_SIZE`, and a list or an object `CONTAINER_SIZE` besides its members. Towards the value around
 * it, a text that is stored in pieces counts only one in `LONG_TEXT_DISCOUNT`.
 */
export const MAX_VALUE_SIZE = 64_000_000;
export const SCALAR_SIZE = 8;
export const CONTAINER_SIZE = 64;

export const LONG_TEXT_DISCOUNT = 16;

/** A message's blobs go ahead of it in batches of this size, each as the notification `BLOBS_AHEAD`. */
export const BLOB_BATCH_SIZE = 4_000_000;
export const BLOBS_AHEAD = "$/blobs";

/** Of the values in one answer to a client, which must fit in the longest text that Node has. */
export const MAX_ANSWER_SIZE = 400_000_000;

/** The labels of the lossy tags for what is past these limits. */
export const TOO_LARGE = "too large";
export const TOO_DEEP = "nested too deeply";

/** A longer list is no `ListNode` unless it has messages, as a row for each small item costs many times its size. */
export const LONGEST_ITEMISED_LIST = 1000;

/** A longer text is stored apart, so that a write, a state and a prompt share it. */
export const LONG_TEXT = 512;
/** A longer one is cut into pieces of at most `TEXT_PIECE`. */
export const UNCUT_TEXT = 4000;
export const TEXT_PIECE = 1000;
/** A text this long, or one with no spaces or commas, such as an image, has larger pieces but for its end, where it may grow. */
export const BULK_TEXT = 1_000_000;
export const BULK_PIECE = 32_000;
/** Where a text is best cut. The last keeps the stand-in for a secret whole. */
export const TEXT_SEPARATORS = ["\n", " ", ",", "["];

/** A list or an object of more than two such groups is stored group by group. */
export const GROUP_WIDTH = 16;
export const NUMBER_GROUP_WIDTH = 128;
/** In a group, or in a blob that is longer than `LONG_BLOB`, a member whose JSON is longer is stored apart. */
export const LONG_MEMBER = 100;
export const LONG_BLOB = 2048;

/** A runner forgets what it has written and not seen again, once it has written so many characters more. */
export const REMEMBERED_SIZE = 8_000_000;

/** How long a runner's events may wait, so that a step is one message. */
export const REPORT_DELAY_MS = 5;

export const EXPRESSION_TIME_LIMIT_MS = 2000;

/** Of a graph's own long-term store. */
export const MAX_LISTED_ITEMS = 1000;

/** A task's record has so many of its first custom events and of its last, and likewise of its store operations. */
export const KEPT_ACTIVITY = 100;
/** Between those, a runner reports the newest this often. */
export const ACTIVITY_INTERVAL_MS = 250;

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

/** How a runner inside an application finds the host: see `runner/application.ts`. */
export const ADDRESS_VARIABLE = "LANGGRAPH_DEBUGGER_ADDRESS";
export const HOLDS_VARIABLE = "LANGGRAPH_DEBUGGER_HOLDS";
export const PROCESS_ID_LENGTH = 32;
export const KEPT_CALLS = 100;

/** An application stops recording a call while so many bytes wait for the host. At its exit, it waits for them until none have left for this long. */
export const MAX_BACKLOG = 256_000_000;
export const LAST_WORDS_MS = 5000;
export const LOST_AT_EXIT =
  "A process ended while the debugger was stalled. Its last calls are missing: record them again.";

/**
 * A call is recorded before the host has judged its settings. So a text of `SHORTEST_SECRET` characters, under a name that
 * matches this in any letter case, counts as one of `secretTexts.values`, as does such a variable until `secrets` has come.
 */
export const MAY_BE_CREDENTIAL = "key|token|secret|pass|pwd|auth|credential|cookie|header|bearer|jwt|dsn|ur[li]";
export const SHORTEST_SECRET = 12;

/** A runner keeps the clients of so many model calls, to send them again. */
export const KEPT_CLIENTS = 100;
/** How often one request may send a call again. */
export const MOST_REPEATS = 20;

/** What a call throws in a replay if it cannot be taken through the gate. */
export const UNGATED_MODEL = "A replay calls no model, and can answer only for chat models.";
export const UNGATED_CALL =
  "This call was made outside its node's context, so it is not on record. Pass it the config.";
