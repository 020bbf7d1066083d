/** What a `Debugger` tells its front end. */
import type { Finding } from "../protocol/client/findings";
import type { EventBodies } from "../protocol/client/requests";
import type { GraphError } from "../protocol/graph";
import type { MadeStop } from "./stop";
import type { OutputStream } from "./targets/link";

export interface StopEvent extends Pick<MadeStop, "reason" | "cause" | "breakpointIds" | "problem"> {
  description: string;
  /** With `advice` on what to do about it. */
  failure?: { error: GraphError; advice: string };
}

export interface TransferNews {
  id: string;
  stage: "start" | "update" | "end";
  text: string;
  percentage?: number;
}

export type DebuggerEvents = EventBodies & {
  stopped: StopEvent;
  /** The application's command has ended. */
  exited: { exitCode: number };
  continued: Record<string, never>;
  /** How far the work with a server is. */
  transfer: TransferNews;
  /** A run has made this mistake for the first time. */
  finding: Finding;
  /** An editor shows what is `important` even while its console is closed. */
  output: { category: OutputStream | "console" | "important"; text: string };
};

export type DebuggerEvent = {
  [Name in keyof DebuggerEvents]: { name: Name; body: DebuggerEvents[Name] };
}[keyof DebuggerEvents];

export type Emit = (event: DebuggerEvent) => void;

/** A line for the console. */
export function told(text: string, category: "console" | "important" = "console"): DebuggerEvent {
  return { name: "output", body: { category, text: `${text}\n` } };
}
