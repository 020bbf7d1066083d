/** The requests that are DAP's own view of the session, and what they have to work with. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import type * as z from "zod";
import { checked } from "../session/arguments";
import type { Debugger } from "../session/debugger";
import type { Variables } from "./variable-references";

export interface Context {
  readonly session: Debugger;
  readonly variables: Variables;
  readonly client: Partial<DebugProtocol.InitializeRequestArguments> & {
    supportsPrompts?: boolean;
    supportsProgressReporting?: boolean;
  };
}

export type Handler = (context: Context, command: string, args: unknown) => unknown;
export type Handlers = Record<string, Handler>;

export function handler<Schema extends z.ZodType>(
  schema: Schema,
  work: (context: Context, args: z.output<Schema>) => unknown,
): Handler {
  return (context, command, args) => work(context, checked(command, schema, args));
}
