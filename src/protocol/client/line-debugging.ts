/**
 * Line breakpoints belong to the language's own debugger, which the client attaches to the runner as a child session.
 *
 * The client lists its debuggers with `langgraph/lineDebuggers`, before `configurationDone` and whenever they
 * change. When the graph's one is needed, the adapter sends `langgraph/attach` and starts no step until the client
 * says with `langgraph/lineSession` that it is `attached`, with its breakpoints set, or `detached`.
 */
import * as z from "zod";
import type { JsonObject } from "../values";

const lineDebugger = z.object({
  /** It serves a graph whose file has one of these, such as `.py`. */
  fileEndings: z.array(z.string()),
  installed: z.boolean(),
  /** It is needed from the start, and not only for Step Into. */
  hasBreakpoints: z.boolean(),
  /** The folder of a debugpy to use where the user's environment has none. */
  debugpyPath: z.string().optional(),
});
export type LineDebugger = z.infer<typeof lineDebugger>;

export function lineDebuggerFor(graphFile: string, debuggers: LineDebugger[]): LineDebugger | undefined {
  return debuggers.find(
    ({ installed, fileEndings }) => installed && fileEndings.some((ending) => graphFile.endsWith(ending)),
  );
}

export const lineDebuggingArguments = {
  "langgraph/lineDebuggers": z.object({ debuggers: z.array(lineDebugger) }),
  "langgraph/lineSession": z.object({
    attachId: z.number(),
    state: z.enum(["attached", "detached", "continued", "stepped"]),
  }),
} as const;

export interface AttachEvent {
  attachId: number;
  /** A whole debug configuration, but for its name. */
  configuration: JsonObject;
}
