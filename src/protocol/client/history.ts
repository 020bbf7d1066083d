/** A thread's checkpoints as a list, and what changed between two of them. */
import type { ByHand } from "../runner/events";
import type { Json } from "../values";
import type { Finding } from "./findings";
import type { Story } from "./story";
import type { Message, NodePath, ValuePath } from "./views";

export interface HistoryEntry {
  id: string;
  /** In the same namespace. */
  parentId: string | null;
  namespace: string;
  /** For a subgraph's checkpoint: the enclosing graph's checkpoint whose step ran it. */
  outerId?: string;
  /** The subgraph's node, or "" at the root. */
  graphPath: NodePath;
  step: number;
  /** `input`, `loop`, or `update` for an edit. */
  source: string;
  next: string[];
  createdAt: string;
  /** The tasks of the step that made it. */
  nodes: string[];
  /** The change in a few words, such as "+1 message, step". */
  summary: string;
  durationMs?: number;
  /** As the provider reported them. */
  tokens?: number;
  /** Model replies that came from the record, and the tokens that they had cost. */
  reused?: { replies: number; tokens: number };
  /** How many tool results came from the record. */
  reusedResults?: number;
  /** What the user did to the calls of the step that made it. */
  byHand?: ByHand[];
  /** The user chose its pending nodes. */
  forced?: boolean;
  findings: Finding[];
  story: Story;
}

/** One place at which two values differ. What was added has no `before`, and what was removed no `after`. */
export type Difference = {
  /** Below the key or the message. A removed item has the index that it had. */
  path: ValuePath;
  before?: Json;
  after?: Json;
};

/** The first of `total`, found in the whole values. A number such as Python's `1.0` is a `TypedNumber`. */
export type Differences = {
  places: Difference[];
  total: number;
};

/** Long texts and lists in a change are cut, and `abbreviated` says so. */
export type KeyChange = {
  key: string;
  abbreviated?: boolean;
  /** With `detailed`: those of a changed value, or of each changed message. */
  differences?: Differences[];
} & (
  | { kind: "added"; after: Json }
  | { kind: "removed"; before: Json }
  | { kind: "changed"; before: Json; after: Json }
  | { kind: "messages"; added: Message[]; removed: Message[]; changed: { before: Message; after: Message }[] }
);
