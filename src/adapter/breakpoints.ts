/** The breakpoint requests that set nothing in the session. */
import * as z from "zod";
import { pathOf } from "../session/shapes";
import { handler, type Handlers } from "./handlers";
import { levelOf } from "./variables";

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

  // Editors send every session all of their breakpoints.
  setBreakpoints: handler(z.object({ breakpoints: z.array(z.unknown()).default([]) }), (_context, { breakpoints }) => ({
    breakpoints: breakpoints.map(() => ({
      verified: false,
      message: "It is bound once the language's debugger attaches.",
    })),
  })),
  setExceptionBreakpoints: handler(z.object({}), () => ({})),
};
