/** What the steps of a thread did, in the words of a timeline row, and where a text came and went. */

/**
 * `message`: a node wrote one, such as the model's reply. `request`: a reply asks for a tool. `tool`: one ran.
 * `value`: a key changed. `dropped`: messages left the state. `route`: what a router or a `goto` chose.
 * `attempt`: one that failed and was retried. `error`: a node or a call threw. `question`, `answer`: of an interrupt.
 * `store`: an operation on the long-term store. `event`: a task's custom events.
 */
export type HappeningKind =
  | "message"
  | "request"
  | "tool"
  | "value"
  | "dropped"
  | "route"
  | "attempt"
  | "error"
  | "question"
  | "answer"
  | "store"
  | "event";

/** Its texts are one line each, cut to a readable length. */
export interface Happening {
  kind: HappeningKind;
  /** The task that did it. An input and an edit have none. */
  node?: string;
  /** Of a task that a `Send` started: what tells its input from those of its namesakes. */
  sentWith?: string;
  /** Such as `search("paris")` or `budget 5 → 4`. */
  text: string;
  /** Of a `tool` or a `store`. */
  result?: string;
  /** Of a `request` or a `tool`. */
  tool?: string;
  /** Something threw, or a tool's result is an error. */
  failed?: boolean;
}

export interface Story {
  /** What the step that made the checkpoint did, or the edit. The most telling comes first. */
  happenings: Happening[];
  /** How many happenings a very wide step has beyond these. */
  more?: number;
  /** Of the root checkpoint that took its turn's input. */
  turnId?: string;
  /** Of a turn's first checkpoint: what the user sent. Of a subgraph's: what it was called with. */
  input?: string;
  /** Of a subgraph's first checkpoint: its graph's own name, where that says more than its node's. */
  graphName?: string;
  /** It tells nothing: an input, `__start__`, or a middleware's hook that changed nothing but a count. */
  bookkeeping?: boolean;
  /** The step that is pending here has failed or asked, and so made no checkpoint. */
  unfinished?: { nodes: string[]; happenings: Happening[] };
  /** So many of the checkpoint's findings, the last, are of the step that is pending here. */
  pendingFindings?: number;
}

export interface SearchHit {
  checkpointId: string;
  /** A path such as `research/tools`, or `null` for an input or an edit. */
  node: string | null;
  /** The text with some of what is around it. */
  preview: string;
  /** Such as `messages[3]`, `call of search` or `error`. */
  place: string;
}

/** Oldest first. */
export interface SearchResult {
  /** The steps that first wrote the text, or made a call or threw an error with it. */
  matches: SearchHit[];
  /** The steps after which the state no longer had it. */
  lost: SearchHit[];
  /** The steps that took it out of one key while another kept it, as the user's message does. Absent if none did. */
  removed?: SearchHit[];
}
