/** The adapter's custom requests and events. src/session/operation-descriptions.ts says what each means. */
import * as z from "zod";
import { activityArguments, type ActivityBodies, type Progress } from "./activity";
import type { Call, UsageReport } from "./calls";
import type { Diagram, Trace } from "./diagram";
import type { Finding } from "./findings";
import { callRelease, reuseToolResults, type HeldCallBodies } from "./held-calls";
import type { HistoryEntry, KeyChange } from "./history";
import { threadId } from "./launch";
import { lineDebuggingArguments, type AttachEvent } from "./line-debugging";
import { modelCallArguments, type ModelCallBodies } from "./model-calls";
import { promptArguments, type Prompt } from "./prompts";
import { givenSettings, settingsArguments, type SettingsBodies } from "./settings";
import { replayArguments, type ReplayBodies, type ReplayResult } from "./replay";
import type { Status } from "./status";
import type { ThreadSummary } from "./threads";
import { tryArguments, type TryBodies } from "./tries";
import type { SourceChange, SourcePage } from "./app-threads";
import type { CallNews } from "./application";
import { json, jsonObject, type Json } from "../values";
import type { SearchResult } from "./story";
import type { InputForm, TurnView } from "./turns";
import type { Message, MessageRow, NodePath, Overview, State, TableView, TaskView, ValueRow } from "./views";

const MAX_SEARCH_LENGTH = 5000;

const none = z.object({});
const at = { checkpointId: z.string().optional() };
const count = z.number().int().min(0);
const page = { start: count.optional(), count: count.optional() };
const valuePath = z.array(z.union([z.string(), count]));
const spelled = { spelled: z.boolean().optional() };
const detailed = { detailed: z.boolean().optional() };
const checkpointOfThread = z.object({ ...at, threadId: threadId.optional() });
const removal = {
  key: z.string().optional(),
  preview: z.boolean().optional(),
  withParents: z.boolean().optional(),
};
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
  "langgraph/diagram": z.object({
    folded: z.array(z.string()).optional(),
    compact: z.boolean().optional(),
    withHooks: z.array(z.string()).optional(),
  }),
  "langgraph/trace": z.object({ ...at, compact: z.boolean().optional() }),
  "langgraph/history": z.object({ threadId: threadId.optional() }),
  "langgraph/state": checkpointOfThread.extend({ key: z.string().optional(), ...page, ...spelled }),
  "langgraph/overview": z.object({ ...at, ...spelled }),
  "langgraph/messages": z.object({ ...at, key: z.string().optional(), ...page }),
  "langgraph/children": z.object({ ...at, path: valuePath, ...page }),
  "langgraph/value": z.object({ ...at, path: valuePath, ...spelled }),
  "langgraph/embedded": z.object({ id: z.string() }),
  "langgraph/table": z.object({ ...at, path: valuePath, rows: z.object(page), columns: z.object(page) }),
  "langgraph/changes": z.object({ ...at, ...detailed }),
  "langgraph/compare": z.object({ from: checkpointOfThread, to: checkpointOfThread, ...detailed }),
  "langgraph/origin": z.object({
    ...at,
    key: z.string(),
    messageId: z.string().optional(),
    path: valuePath.optional(),
  }),
  "langgraph/search": z.object({ text: z.string().max(MAX_SEARCH_LENGTH) }),
  "langgraph/digest": z.object({ step: z.string().optional() }),
  "langgraph/calls": z.object({ ...at, pending: z.boolean().optional(), brief: z.boolean().optional() }),
  "langgraph/heldCall": z.object({ brief: z.boolean().optional(), ...spelled }),
  "langgraph/repeatedCalls": z.object(at),
  "langgraph/findings": z.object({ onBranch: z.boolean().optional() }),
  "langgraph/usage": none,
  "langgraph/threads": z.object({ everyGraph: z.boolean().optional() }),
  "langgraph/followCalls": none,
  "langgraph/followStore": none,
  "langgraph/files": none,
  "langgraph/turns": z.object({ threadId: threadId.optional() }),
  "langgraph/sourceThreads": z.object({
    source: z.string().min(1),
    search: z.string().optional(),
    page: z.string().optional(),
  }),
  "langgraph/runNode": z.object({ node: z.string(), taskId: z.string().optional() }),
  "langgraph/saveAsTest": z.object({ ...at, taskId: z.string().optional(), file: z.string().optional() }),

  "langgraph/rewind": madeAt.extend({ checkpointId: z.string() }),
  "langgraph/edit": madeAt.extend({ values: jsonObject, taskId: z.string().optional() }),
  "langgraph/setValue": madeAt.extend({ path: valuePath.min(1), value: json }),
  "langgraph/removeMessages": madeAt.extend({ ids: z.array(z.string()), ...removal }),
  "langgraph/trimMessages": madeAt.extend({ keep: count, ...removal }),
  "langgraph/clearMessages": madeAt.extend(removal),
  "langgraph/repairMessages": madeAt.extend({ ...removal, waiting: z.enum(["drop", "fail"]).optional() }),
  "langgraph/undo": madeAt,
  "langgraph/route": madeAt.extend({ next: z.array(z.string()).min(1) }),
  "langgraph/askRouter": madeAt,
  "langgraph/send": madeAt.extend({
    input: json,
    stopOnEntry: z.boolean().optional(),
    configurable: jsonObject.optional(),
    context: jsonObject.optional(),
  }),
  "langgraph/resume": madeAt.extend({ value: json, interruptId: z.string().optional(), ...pace }),
  "langgraph/resumeAll": madeAt.extend({ answers: jsonObject, ...pace }),
  "langgraph/releaseCall": madeAt.extend(callRelease.shape),
  "langgraph/approve": madeAt,
  "langgraph/askAgain": madeAt.extend(pace),
  "langgraph/reload": z.object({ ifChanged: z.boolean().optional(), allowCalls: z.boolean().optional() }),
  "langgraph/notebookCells": z.object({ path: z.string(), cells: z.array(z.string()).optional() }),
  "langgraph/credentials": z.object({ values: jsonObject }),
  "langgraph/configure": madeAt.extend({
    reuseModelReplies: z.boolean().optional(),
    reuseToolResults: reuseToolResults.optional(),
    streamTokens: z.boolean().optional(),
    ...givenSettings.shape,
  }),
  "langgraph/openThread": madeAt.extend({ threadId: threadId.optional(), graph: z.string().min(1).optional() }),
  "langgraph/importThread": madeAt.extend({ source: z.string().min(1), threadId }),
  "langgraph/applyToSource": madeAt.extend({ preview: z.boolean().optional() }),
  ...lineDebuggingArguments,
  ...promptArguments,
  ...settingsArguments,
  ...modelCallArguments,
  ...activityArguments,
  ...tryArguments,
  ...replayArguments,
} as const;

type Done = Record<string, never>;
export interface Removal {
  removed: string[];
  /** The same messages, abbreviated, to show before they go. */
  messages: Message[];
  /** What a repair changes besides, a sentence each. */
  mends?: string[];
  /** Why a trim keeps fewer, or a repair leaves a call. */
  note?: string;
  /** Of a repair: the calls that it leaves, and whether their tools are the very next to run. */
  waiting?: { tools: string[]; areNext: boolean };
  /** How many of the removed messages the graphs around this subgraph hold too. */
  inParents?: number;
}

export interface ResponseBodies
  extends ActivityBodies, HeldCallBodies, SettingsBodies, ModelCallBodies, ReplayBodies, TryBodies {
  "langgraph/status": Status;
  "langgraph/inputForm": InputForm;
  "langgraph/recentInput": { input: Json };
  "langgraph/diagram": Diagram;
  "langgraph/trace": Trace;
  "langgraph/history": { checkpoints: HistoryEntry[] };
  "langgraph/state": State;
  "langgraph/overview": Overview;
  "langgraph/messages": { total: number; rows: MessageRow[] };
  "langgraph/children": { total: number; rows: ValueRow[] };
  "langgraph/value": { value: Json };
  "langgraph/embedded": { base64: string };
  "langgraph/table": TableView;
  "langgraph/changes": { changes: KeyChange[]; tasks: TaskView[] };
  "langgraph/compare": { changes: KeyChange[] };
  "langgraph/origin": { checkpointId: string; step: number; source: string; nodes: NodePath[] };
  "langgraph/search": SearchResult;
  "langgraph/digest": { text: string };
  "langgraph/calls": { calls: Call[] };
  "langgraph/findings": { findings: Finding[] };
  "langgraph/usage": UsageReport;
  "langgraph/threads": { threads: ThreadSummary[] };
  "langgraph/files": { files: string[] };
  "langgraph/turns": { turns: TurnView[] };
  "langgraph/sourceThreads": SourcePage;
  "langgraph/runNode": { update: Json; goto?: string[] };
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
  "langgraph/followCalls": Done;
  "langgraph/followStore": Done;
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
  "langgraph/status": Status;
  "langgraph/checkpoint": HistoryEntry;
  "langgraph/checkpointChanged": HistoryEntry;
  "langgraph/task": Omit<TaskView, "input" | "result">;
  "langgraph/progress": Progress;
  "langgraph/token": { taskId: string; node: string; path: NodePath; callId: string; text: string };
  "langgraph/call": CallNews;
  "langgraph/replayed": ReplayResult & { done: number; total: number };
  "langgraph/attach": AttachEvent;
  "langgraph/prompt": Prompt;
  "langgraph/promptWithdrawn": { id: number };
}
export type EventName = keyof EventBodies;
