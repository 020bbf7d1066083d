/** A turn's input and settings: those on record, and what is offered for the next. */
import type { SourceLocation } from "../graph";
import type { Json, JsonObject } from "../values";
import type { NodePath } from "./views";

export interface InputForm {
  inputSchema?: JsonObject;
  contextSchema?: JsonObject;
  /** To be sent for the keys that the user leaves empty: LangGraph.js checks a context, and applies no defaults. */
  contextDefaults?: JsonObject;
  /** For a chat graph: text is sent as `{ [chatKey]: [{ role: "user", content }] }`. */
  chatKey?: string;
  stateKeys: string[];
  /** The graph's last inputs on any thread, newest first. */
  recentInputs: Json[];
  /**
   * By index, those of them that are abbreviated: `langgraph/recentInput` gives each by its `id`. One that `isCut` has
   * lost more than the base64 that references stand for, and is not fit to be sent.
   */
  abbreviatedInputs?: Record<number, { id: string; isCut: boolean }>;
  /** From a `<name>.input.json` file beside the graph's source, else from the first call that loading left out, without its credentials. */
  sampleInput?: Json;
  /** That file is damaged, so there is no sample. */
  sampleError?: { message: string; source: SourceLocation };
  configurable?: JsonObject;
  context?: JsonObject;
  /** Where any of these has a number such as `1.0`: all of them again, with each such number as a `TypedNumber`. */
  asTyped?: Pick<InputForm, "recentInputs" | "sampleInput" | "configurable" | "context">;
}

export interface TurnSettings {
  recursionLimit?: number;
  configurable?: JsonObject;
  context?: JsonObject;
}

/** One input and all that followed from it. */
export interface TurnView {
  /** Of the checkpoint that took the input. */
  id: string;
  startedAt: string;
  input: Json;
  /** A credential shows as `[hidden]`. Turns that were imported or stored in format 1 have no settings. */
  settings?: TurnSettings;
  /** On any of its branches, oldest first. */
  answers: { checkpointId: string; node: NodePath; value: Json }[];
  /** Equal for turns that began on the same code. */
  fingerprint?: string;
}
