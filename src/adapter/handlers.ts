/** The shape of a request's handler, and what it has to work with. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { z } from "zod";
import type { Breakpoints } from "../session/breakpoints";
import type { Controls } from "../session/controls";
import type { Session } from "../session/session";
import { checked } from "./errors";
import type { Variables } from "./variables";

/** `session` and `controls` throw until a graph is loaded. */
export interface Context {
  readonly session: Session;
  readonly controls: Controls;
  readonly isLoaded: boolean;
  readonly breakpoints: Breakpoints;
  readonly variables: Variables;
  readonly client: Partial<DebugProtocol.InitializeRequestArguments>;
}

export interface Handler {
  /** Such requests run one at a time, and their events follow their response. */
  changes: boolean;
  handle(context: Context, command: string, args: unknown): unknown;
}

export type Handlers = Record<string, Handler>;

type Work<Schema extends z.ZodType, Body> = (context: Context, args: z.output<Schema>) => Body | Promise<Body>;

export function reading<Schema extends z.ZodType, Body>(schema: Schema, work: Work<Schema, Body>): Handler {
  return { changes: false, handle: (context, command, args) => work(context, checked(command, schema, args)) };
}

export function changing<Schema extends z.ZodType, Body>(schema: Schema, work: Work<Schema, Body>): Handler {
  return { ...reading(schema, work), changes: true };
}
