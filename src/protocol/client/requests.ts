/** The adapter's custom requests and events. A `checkpointId` that is left out means the cursor. */
import * as z from "zod";
import { threadId } from "./launch";
import { lineDebuggingArguments, type AttachEvent } from "./line-debugging";
import { modelCallArguments, type ModelCallBodies } from "./model-calls";
import { promptArguments, type Prompt } from "./prompts";
import { givenSettings, settingsArguments, type SettingsBodies } from "./settings";
import type { StoreItem } from "../runner/events";
import type { SourceChange, SourceThread } from "./app-threads";
import { json, jsonObject, type Json } from "../values";
import type { SearchResult } from "./story";
import type * as View from "./views";

const MAX_SEARCH_LENGTH = 5000;

const none = z.object({});
const at = { checkpointId: z.string().optional() };
const count = z.number().int().min(0);
const page = { start: count.optional(), count: count.optional() };
const valuePath = z.array(z.union([z.string(), count]));
/** With it, a number that JSON would change, such as Python's `1.0`, is a `TypedNumber`. */
const spelled = { spelled: z.boolean().optional() };
/** With it, each change also has its `differences`, and numbers are spelled there and in the tasks. */
const detailed = { detailed: z.boolean().optional() };
const checkpointOfThread = z.object({ ...at, threadId: threadId.optional() });
/** With `preview`, nothing changes and the answer says what would go. */
const removal = {
  key: z.string().optional(),
  preview: z.boolean().optional(),
  /** Inside a subgraph: the same messages go from the graphs around it too. */
  withParents: z.boolean().optional(),
};
/** With `keepPace` the run goes on as the status's `pace` says, and not as Continue. */
const pace = { keepPace: z.boolean().optional() };

/**
 * Where the user was when they gave a command: the status's `stopId`, the cursor's `checkpointId`, or both. Anywhere
 * else the command is refused with the code `moved-on`. DAP's own commands take these too.
 */
export const madeAt = z.object({ stopId: z.number().optional(), checkpointId: z.string().optional() });
export type MadeAt = z.infer<typeof madeAt>;

export const requestArguments = {
  "langgraph/status": none,
  "langgraph/inputForm": none,
  "langgraph/recentInput": z.object({ id: z.string() }),
  /**
   * `compact` is the panel's drawing: each graph that a node calls has its own box, and middleware is folded, but for
   * the agents in `withHooks`. Both lists hold keys.
   */
  "langgraph/diagram": z.object({
    folded: z.array(z.string()).optional(),
    compact: z.boolean().optional(),
    withHooks: z.array(z.string()).optional(),
  }),
  /** With `compact`, it has the keys of that diagram in place of paths. */
  "langgraph/trace": z.object({ ...at, compact: z.boolean().optional() }),
  "langgraph/history": z.object({ threadId: threadId.optional() }),
  "langgraph/state": checkpointOfThread.extend({ key: z.string().optional(), ...page, ...spelled }),
  "langgraph/overview": z.object({ ...at, ...spelled }),
  "langgraph/messages": z.object({ ...at, key: z.string().optional(), ...page }),
  "langgraph/children": z.object({ ...at, path: valuePath, ...page }),
  "langgraph/value": z.object({ ...at, path: valuePath, ...spelled }),
  /** `id` is from a reference that stands for base64 in another answer. */
  "langgraph/embedded": z.object({ id: z.string() }),
  "langgraph/table": z.object({ ...at, path: valuePath, rows: z.object(page), columns: z.object(page) }),
  "langgraph/changes": z.object({ ...at, ...detailed }),
  "langgraph/compare": z.object({ from: checkpointOfThread, to: checkpointOfThread, ...detailed }),
  /** Of a key, of a message in it, or of what `path` leads to below it. */
  "langgraph/origin": z.object({
    ...at,
    key: z.string(),
    messageId: z.string().optional(),
    path: valuePath.optional(),
  }),
  "langgraph/search": z.object({ text: z.string().max(MAX_SEARCH_LENGTH) }),
  /**
   * With `pending`, the calls so far of the step that starts at the checkpoint. With `brief`, values are abbreviated,
   * and what a model was sent is left to `langgraph/modelCall`.
   */
  "langgraph/calls": z.object({ ...at, pending: z.boolean().optional(), brief: z.boolean().optional() }),
  /** With `onBranch`, only those on the way to the cursor and to the tip, so none that a later try has put right. */
  "langgraph/findings": z.object({ onBranch: z.boolean().optional() }),
  "langgraph/usage": none,
  "langgraph/store": none,
  "langgraph/threads": none,
  "langgraph/files": none,
  "langgraph/turns": z.object({ threadId: threadId.optional() }),
  /** `source` is as the `importFrom` attribute. */
  "langgraph/sourceThreads": z.object({ source: z.string().min(1) }),
  /** `node` is a path. `taskId` chooses among its pending `Send`s; the default is the first. */
  "langgraph/runNode": z.object({ node: z.string(), taskId: z.string().optional() }),
  /** The step that made the checkpoint, or one of its tasks. `file` is where the test will be saved. */
  "langgraph/saveAsTest": z.object({ ...at, taskId: z.string().optional(), file: z.string().optional() }),

  /** Here `checkpointId` is where to go. */
  "langgraph/rewind": madeAt.extend({ checkpointId: z.string() }),
  "langgraph/edit": madeAt.extend({ values: jsonObject, taskId: z.string().optional() }),
  "langgraph/setValue": madeAt.extend({ path: valuePath.min(1), value: json }),
  "langgraph/removeMessages": madeAt.extend({ ids: z.array(z.string()), ...removal }),
  "langgraph/trimMessages": madeAt.extend({ keep: count, ...removal }),
  "langgraph/clearMessages": madeAt.extend(removal),
  /** `waiting` settles the last calls, which a pending node might still answer: they go, or get an error as their result. */
  "langgraph/repairMessages": madeAt.extend({ ...removal, waiting: z.enum(["drop", "fail"]).optional() }),
  "langgraph/undo": madeAt,
  "langgraph/route": madeAt.extend({ next: z.array(z.string()).min(1) }),
  /** Lets the routers that chose the pending nodes choose again, on the edited state. */
  "langgraph/askRouter": madeAt,
  /** `configurable` and `context` replace the launch's from this turn on. */
  "langgraph/send": madeAt.extend({
    input: json,
    stopOnEntry: z.boolean().optional(),
    configurable: jsonObject.optional(),
    context: jsonObject.optional(),
  }),
  "langgraph/resume": madeAt.extend({ value: json, interruptId: z.string().optional(), ...pace }),
  /** Several answers at once, by interrupt id. */
  "langgraph/resumeAll": madeAt.extend({ answers: jsonObject, ...pace }),
  /** Passes the graph's own `interruptBefore` or `interruptAfter`, and goes on as the status's `pace` says. */
  "langgraph/approve": madeAt,
  /** Runs the tasks that failed after an answer, or whose question is out of date, without the answers that they had. */
  "langgraph/askAgain": madeAt.extend(pace),
  /**
   * With `ifChanged`, only if a file of the graph has changed. During a run, or where a load may make calls, it then
   * only notes that in the status. `allowCalls` turns `allowCallsAtLoad` on for the rest of the session.
   */
  "langgraph/reload": z.object({ ifChanged: z.boolean().optional(), allowCalls: z.boolean().optional() }),
  /** A notebook's unsaved code cells, which stand in for its file until they are left out. It may precede `launch`. */
  "langgraph/notebookCells": z.object({ path: z.string(), cells: z.array(z.string()).optional() }),
  /** Credentials for the settings that the status lists as `missingCredentials`, by those names. */
  "langgraph/credentials": z.object({ values: jsonObject }),
  /** With `configurable` or `context` it is an edit, which changes the turn's settings from the cursor on. */
  "langgraph/configure": madeAt.extend({
    reuseModelReplies: z.boolean().optional(),
    streamTokens: z.boolean().optional(),
    ...givenSettings.shape,
  }),
  /** Without an id, a new thread. */
  "langgraph/openThread": madeAt.extend({ threadId: threadId.optional() }),
  /** Copies an application's thread, or what is new in it, and opens it. */
  "langgraph/importThread": madeAt.extend({ source: z.string().min(1), threadId }),
  /** With `preview`, nothing is written. */
  "langgraph/applyToSource": madeAt.extend({ preview: z.boolean().optional() }),
  ...lineDebuggingArguments,
  ...promptArguments,
  ...settingsArguments,
  ...modelCallArguments,
} as const;

type Done = Record<string, never>;
export interface Removal {
  removed: string[];
  /** The same messages, abbreviated, to show before they go. */
  messages: View.Message[];
  /** What a repair changes besides, a sentence each. */
  mends?: string[];
  /** Why a trim keeps fewer, or a repair leaves a call. */
  note?: string;
  /** Of a repair: the calls that it leaves, and whether their tools are the very next to run. */
  waiting?: { tools: string[]; areNext: boolean };
  /** How many of the removed messages the graphs around this subgraph hold too. */
  inParents?: number;
}

export interface ResponseBodies extends SettingsBodies, ModelCallBodies {
  "langgraph/status": View.Status;
  "langgraph/inputForm": View.InputForm;
  "langgraph/recentInput": { input: Json };
  "langgraph/diagram": View.Diagram;
  "langgraph/trace": View.Trace;
  "langgraph/history": { checkpoints: View.HistoryEntry[] };
  "langgraph/state": View.State;
  "langgraph/overview": View.Overview;
  "langgraph/messages": { total: number; rows: View.MessageRow[] };
  "langgraph/children": { total: number; rows: View.ValueRow[] };
  "langgraph/value": { value: Json };
  "langgraph/embedded": { base64: string };
  "langgraph/table": View.TableView;
  /** What the step that made the checkpoint changed, and each of its tasks. */
  "langgraph/changes": { changes: View.KeyChange[]; tasks: View.TaskView[] };
  "langgraph/compare": { changes: View.KeyChange[] };
  /** The last step that wrote the value, which may be in a subgraph. `nodes` are paths, and none for an input or an edit. */
  "langgraph/origin": { checkpointId: string; step: number; source: string; nodes: View.NodePath[] };
  "langgraph/search": SearchResult;
  "langgraph/calls": { calls: View.Call[] };
  "langgraph/findings": { findings: View.Finding[] };
  "langgraph/usage": View.UsageReport;
  /** `supplied`: the graph has no long-term store, and this is the debugger's. */
  "langgraph/store": { supplied: boolean; items: StoreItem[] };
  "langgraph/threads": { threads: View.ThreadSummary[] };
  /** The files whose change calls for a reload. */
  "langgraph/files": { files: string[] };
  /** Of every branch, oldest first. */
  "langgraph/turns": { turns: View.TurnView[] };
  /** Newest first. `isPartial`: only the newest checkpoints were looked at, and older threads are imported by id. */
  "langgraph/sourceThreads": { threads: SourceThread[]; isPartial: boolean };
  /** `goto`: where the node's `Command` leads. A node that throws or interrupts fails the request. */
  "langgraph/runNode": { update: Json; goto?: string[] };
  /** Nothing is written. The text imports the graph relative to `file`, an absolute path. */
  "langgraph/saveAsTest": { file: string; text: string };
  "langgraph/rewind": Done;
  "langgraph/edit": Done;
  "langgraph/setValue": Done;
  "langgraph/removeMessages": Removal;
  "langgraph/trimMessages": Removal;
  "langgraph/clearMessages": Removal;
  "langgraph/repairMessages": Removal;
  "langgraph/undo": Done;
  "langgraph/route": Done;
  "langgraph/askRouter": { next: string[] };
  "langgraph/send": Done;
  "langgraph/resume": Done;
  "langgraph/resumeAll": Done;
  "langgraph/approve": Done;
  "langgraph/askAgain": Done;
  "langgraph/reload": { reloaded: boolean };
  "langgraph/notebookCells": Done;
  "langgraph/credentials": Done;
  "langgraph/configure": Done;
  "langgraph/openThread": Done;
  "langgraph/importThread": Done;
  "langgraph/applyToSource": SourceChange;
  "langgraph/lineDebuggers": Done;
  "langgraph/lineSession": Done;
  "langgraph/reply": Done;
}

export type RequestName = keyof typeof requestArguments;
/** As a client writes them. */
export type RequestInput<Name extends RequestName> = z.input<(typeof requestArguments)[Name]>;
/** As the adapter has checked them. */
export type RequestArguments<Name extends RequestName> = z.output<(typeof requestArguments)[Name]>;

export interface EventBodies {
  /** Anything in `Status` has changed, but for the cursor moving during a run. */
  "langgraph/status": View.Status;
  /** A checkpoint is on disk. During a run the cursor follows it. */
  "langgraph/checkpoint": View.HistoryEntry;
  /** A checkpoint that was announced has more to tell, such as a finding or the failure of its pending step. */
  "langgraph/checkpointChanged": View.HistoryEntry;
  /** A task has started or ended. */
  "langgraph/task": Omit<View.TaskView, "input" | "result">;
  /** A piece of a model's reply. Pieces with one `callId` make one reply. */
  "langgraph/token": { taskId: string; node: string; path: View.NodePath; callId: string; text: string };
  /** A line debugger is needed. Only a client that has listed one gets this. */
  "langgraph/attach": AttachEvent;
  /** Code reads the terminal, and waits for `langgraph/reply`. One is open at a time. */
  "langgraph/prompt": Prompt;
  /** Nothing waits for that answer any more. */
  "langgraph/promptWithdrawn": { id: number };
}
export type EventName = keyof EventBodies;
