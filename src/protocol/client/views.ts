/** A thread's state at a checkpoint, as a client shows it: tasks, values and messages. All values are plain JSON. */
import type { GraphError } from "../graph";
import type { ByHand } from "../runner/events";
import type { Json, JsonObject } from "../values";

/** A node's path joins the enclosing subgraph nodes and its own name with `/`, as in `research/tools`. */
export type NodePath = string;

/** A state key, then the keys and indexes below it. */
export type ValuePath = (string | number)[];

export type TaskStatus = "pending" | "running" | "done" | "failed" | "handled" | "interrupted" | "cancelled";

export interface TaskView {
  id: string;
  name: string;
  path: NodePath;
  status: TaskStatus;
  /** Of a `Send` or a call of the functional API. Other tasks get the state. */
  input?: Json;
  /** The update that it returned. */
  result?: Json;
  error?: GraphError;
  durationMs?: number;
  attempts?: number;
  /** Of the attempts that failed and were retried, in order. */
  earlierErrors?: GraphError[];
  /** Where its `Command` sent the run. */
  goto?: string[];
  /** What the routers that follow it answered, before their path maps. */
  routerAnswers?: string[];
  cached?: boolean;
  /** How many there are. `langgraph/activity` has them. */
  events?: number;
  storeOperations?: number;
}

export interface InterruptView {
  id: string;
  value: Json;
  node: NodePath;
  /** It was asked before an edit that it does not show. */
  outdated?: boolean;
}

export interface State {
  threadId: string;
  /** `null` on a thread that has no checkpoint. */
  checkpointId: string | null;
  namespace: string;
  step: number | null;
  values: Json;
  /** With `key`, the length of that whole list. */
  total?: number;
  /** The keys of `values` that the checkpoint does not hold, and so cannot restore. */
  unsaved?: Record<string, Unsaved>;
  next: string[];
  tasks: TaskView[];
  interrupts: InterruptView[];
  /** In the past: what this step asked when it ran, and was told. `langgraph/resume` answers anew, on a new branch. */
  pastInterrupts?: (InterruptView & { answer?: Json })[];
  error?: GraphError;
}

/** `untracked`: the value of an `UntrackedValue`. `default`: what the state's class gives a key that nothing has written. */
export type Unsaved = "untracked" | "default";

/** A value in a tree. `langgraph/children` lists what is below it. */
export interface ValueRow {
  key: string | number;
  /** One line, cut to a readable length. */
  preview: string;
  /** `string`, `number`, `list`, `object`, `message`, or a label such as `Date`. */
  type: string;
  childCount: number;
  /** A list of messages. */
  conversation?: boolean;
  /** An array, a series, a data frame or a list of records, which `langgraph/table` shows. */
  table?: boolean;
  lossy?: boolean;
  /** Of a state key that nodes get and no checkpoint holds. */
  unsaved?: Unsaved;
}

/** The rows and columns that were asked for. A cell's `path` is for `langgraph/setValue`. */
export interface TableView {
  totalRows: number;
  totalColumns: number;
  columns: { name: string; type?: string }[];
  /** `missing`: the row's record has no such field. */
  rows: { label: string; cells: { text: string; path: ValuePath; missing?: boolean }[] }[];
}

/** `State` without the values, for a client that pages through them. */
export type Overview = Omit<State, "values" | "total"> & { keys: ValueRow[] };

/** A message as in LangGraph's SDK. A plain `{ role, content }` object keeps its `role`. */
export interface Message extends JsonObject {
  type: string;
  id: string;
  content: Json;
}

export interface ToolCallView {
  id: string;
  name: string;
  args: Json;
  /** Where `args` is in its message. */
  argsPath: ValuePath;
  /** Why its arguments could not be read. They are then the model's raw text, and no tool can run it. */
  error?: string;
  /** What the user did to it on this branch while it was held. `args` are still the model's. */
  byHand?: ByHand;
  /** The message that answers it. */
  result?: { index: number; content: Json; failed: boolean };
}

export interface MessageRow {
  index: number;
  message: Message;
  toolCalls: ToolCallView[];
  /** For a tool result: the message that made the call. */
  callIndex?: number;
  /** Long texts in this row are cut. `langgraph/value` has them whole. */
  abbreviated?: boolean;
}
