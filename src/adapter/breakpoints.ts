/** The breakpoint requests that take more than passing on to the session. */
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { BreakpointView } from "../session/breakpoints";
import { perform } from "../session/operations";
import { pathOf } from "../session/shapes";
import { handler, type Context, type Handlers } from "./handlers";
import { levelOf } from "./variables";

const lineBreakpoints = z.object({
  source: z.object({ path: z.string().default("") }).prefault({}),
  breakpoints: z.array(z.looseObject({ line: z.number() })).default([]),
});

/** What the session's lines, which count from 1, are ahead of the client's. */
const lead = ({ client }: Context): number => (client.linesStartAt1 === false ? 1 : 0);

export function withLine(context: Context, view: BreakpointView): BreakpointView {
  return view.line === undefined ? view : { ...view, line: view.line - lead(context) };
}

export const breakpointHandlers: Handlers = {
  dataBreakpointInfo: handler(
    z.object({ name: z.string(), variablesReference: z.number().optional(), frameId: z.number().optional() }),
    (context, { name, variablesReference, frameId }) => {
      const offer = (dataId: string): object => ({
        dataId,
        description: dataId,
        accessTypes: ["write"],
        canPersist: true,
      });
      if (!context.session.isLoaded) return offer(name);
      const container = variablesReference ? context.variables.get(variablesReference) : { frameId, path: [] };
      const isTopLevel = "path" in container && container.path.length === 0;
      const graphPath = (isTopLevel && levelOf(context.session.scene(), container.frameId)?.checkpoint.graphPath) || [];
      if (isTopLevel && context.session.scene().shapes.at(graphPath)?.stateKeys.includes(name))
        return offer(pathOf(graphPath, name));
      return { dataId: null, description: "Only a top-level key of the state can be watched." };
    },
  ),

  setBreakpoints: handler(lineBreakpoints, async (context, { source: { path }, breakpoints }) => {
    const set = await perform(context.session, "setBreakpoints", {
      file: path.startsWith("file:") ? fileURLToPath(path) : path,
      breakpoints: breakpoints.map((breakpoint) => ({ ...breakpoint, line: breakpoint.line + lead(context) })),
    });
    return { breakpoints: set.breakpoints.map((view) => withLine(context, view)) };
  }),
  setExceptionBreakpoints: handler(z.looseObject({}), async ({ session }, given) => {
    await perform(session, "setExceptionBreakpoints", given);
    return {};
  }),
};
