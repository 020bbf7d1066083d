/** The messages between the extension and its two webviews: the graph panel and the state view. */
import type { Status } from "../client/status";
import type { SourceLocation } from "../graph";
import type { Prompt } from "../client/prompts";
import type { EventBodies, EventName, MadeAt, RequestInput, RequestName, ResponseBodies } from "../client/requests";
import type { GivenSettings } from "../client/settings";
import type { NodePath, ValuePath } from "../client/views";
import type { EmbeddedFile } from "./attachments";

/** The code of a command that was refused because the thread is no longer where it was made. */
export const MOVED_ON = "moved-on";

export type DebugAction = "continue" | "next" | "stepIn" | "stepOut" | "stepBack" | "pause" | "restart" | "stop";

/** What a webview asks of the editor itself. */
export interface EditorActions {
  "editor/debug": { action: DebugAction } & MadeAt;
  /** Starts the last application again, or the last graph on its thread, or asks which graph to run. */
  "editor/runGraph": Record<string, never>;
  /** These two ask for the command, and for the node. */
  "editor/debugApplication": Record<string, never>;
  "editor/addBreakpoint": Record<string, never>;
  /** After a load has failed with `needs-call`. It holds for the rest of the session. */
  "editor/loadWithCalls": Record<string, never>;
  "editor/showConsole": Record<string, never>;
  /** Beside the panel, never over it. */
  "editor/openSource": SourceLocation;
  /** Only `http` and `https`. */
  "editor/openLink": { url: string };
  "editor/copy": { text: string };
  /** The digest of the thread, or of a step as `langgraph/digest` names it. */
  "editor/copyForAgent": { step?: string };
  /** Read-only, beside the panel. */
  "editor/openFile": EmbeddedFile;
  "editor/saveFile": EmbeddedFile;
  "editor/toggleBreakpoint": { path: NodePath };
  /** Asks for a condition and a hit count. */
  "editor/editBreakpoint": { path: NodePath };
  /** Asks for a node, then sends `showNode` to the graph panel. */
  "editor/findNode": Record<string, never>;
  "editor/exportDiagram": { format: "mermaid" | "svg"; text: string };
  /** For this session and the next ones. */
  "editor/streamReplies": { streamTokens: boolean };
  /** These ask for a name, or for the set. */
  "editor/saveSettingSet": GivenSettings;
  "editor/renameSettingSet": Record<string, never>;
  "editor/deleteSettingSet": Record<string, never>;
  /** These two are for the question of code that reads the terminal. */
  "editor/showPrompt": Record<string, never>;
  "editor/cancelPrompt": Record<string, never>;
  /** Offers the graph's threads and a new one. */
  "editor/pickThread": Record<string, never>;
  /** Opens a value, or with an empty path the whole state, in a JSON tab that the user can apply as an edit. */
  "editor/editJson": { checkpointId: string; path: ValuePath };
  /** Asks for the other checkpoint, on any thread, then sends `compare` to the state view. */
  "editor/compareWith": { checkpointId: string };
  "editor/openDiff": Comparison;
  /** Runs the node alone on the cursor's state and shows its update. */
  "editor/runNode": { path: NodePath };
  /** Saves the step that made the checkpoint as a test file. */
  "editor/saveAsTest": { checkpointId: string };
}

export interface Comparison {
  from: { threadId: string; checkpointId: string; label: string };
  to: { threadId: string; checkpointId: string; label: string };
}

export type NodeResult = { path: NodePath } & ResponseBodies["langgraph/runNode"];

export type CallName = RequestName | keyof EditorActions;
export type CallInput<Name extends CallName> = Name extends RequestName
  ? RequestInput<Name>
  : Name extends keyof EditorActions
    ? EditorActions[Name]
    : never;
export type CallResult<Name extends CallName> = Name extends RequestName ? ResponseBodies[Name] : undefined;

/** The extension answers `ready` with `session` and `breakpoints`, and every `call` with `result` or `failure`. */
export type FromWebview =
  | { kind: "ready" }
  | { [Name in CallName]: { kind: "call"; id: number; name: Name; input: CallInput<Name> } }[CallName];

export type SessionState =
  | { phase: "none" }
  | { phase: "loading"; graph: string; prompt?: Prompt }
  | { phase: "failed"; graph: string; message: string; code?: string; source?: SourceLocation }
  | { phase: "ready"; status: Status }
  | { phase: "closed"; graph: string };

export interface NodeBreakpoint {
  path: NodePath;
  /** Not while all are deactivated, or if its hit count is none. */
  enabled: boolean;
  conditional: boolean;
}

export type AdapterEvent = { [Name in EventName]: { name: Name; body: EventBodies[Name] } }[EventName];

export type ToWebview =
  | { kind: "result"; id: number; result: unknown }
  | { kind: "failure"; id: number; code: string; message: string; source?: SourceLocation }
  | { kind: "session"; session: SessionState }
  /** In order, gathered over a frame or so. */
  | { kind: "events"; events: AdapterEvent[] }
  | { kind: "breakpoints"; breakpoints: NodeBreakpoint[] }
  /** To the graph panel. It answers `exportDiagram` with `editor/exportDiagram`. */
  | { kind: "focusComposer" }
  | { kind: "focusSearch" }
  | { kind: "attach"; files: EmbeddedFile[] }
  | { kind: "showNode"; key: string }
  | { kind: "exportDiagram"; format: "mermaid" | "svg" }
  /** To the state view. */
  | { kind: "compare"; comparison: Comparison }
  | ({ kind: "nodeResult" } & NodeResult);
