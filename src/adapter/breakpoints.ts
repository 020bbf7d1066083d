/** Breakpoint requests. They may come before the graph is loaded, and are verified when it is. */
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as z from "zod";
import { END, START } from "../protocol/names";
import { hitTest, type Breakpoint } from "../session/breakpoints";
import { pathOf } from "../session/shapes";
import { reading, type Context, type Handlers } from "./handlers";
import { levelOf } from "./variables";

const conditions = { condition: z.string().optional(), hitCondition: z.string().optional() };

export function breakpointViews(context: Context, breakpoints: Breakpoint[]): DebugProtocol.Breakpoint[] {
  const paths = context.isLoaded ? context.session.shapes.paths().filter((path) => path !== START && path !== END) : [];
  function problemOf({ reason, path, hitCondition }: Breakpoint): string | undefined {
    if (hitCondition?.trim() && !hitTest(hitCondition))
      return `"${hitCondition}" is no hit count. Write 3, >= 3 or % 3.`;
    if (!context.isLoaded) return "The graph is not loaded yet.";
    if (reason === "data breakpoint" || paths.includes(path)) return undefined;
    const caller = paths.find((node) => path.startsWith(`${node}/`) && !paths.includes(`${node}/${START}`));
    if (caller !== undefined) return `It holds once "${caller}" calls a subgraph that has this node.`;
    return `The graph has no node "${path}". Inside a subgraph, write its path, as in research/tools.`;
  }
  return breakpoints.map((breakpoint) => {
    const message = problemOf(breakpoint);
    return { id: breakpoint.id, verified: message === undefined, message };
  });
}

export const breakpointHandlers: Handlers = {
  setFunctionBreakpoints: reading(
    z.object({ breakpoints: z.array(z.object({ name: z.string(), ...conditions })) }),
    (context, { breakpoints }) => {
      const requests = breakpoints.map(({ name, ...rest }) => ({ path: name, ...rest }));
      return { breakpoints: breakpointViews(context, context.breakpoints.replace("function breakpoint", requests)) };
    },
  ),

  dataBreakpointInfo: reading(
    z.object({ name: z.string(), variablesReference: z.number().optional(), frameId: z.number().optional() }),
    (context, { name, variablesReference, frameId }) => {
      const offer = (dataId: string): object => ({
        dataId,
        description: dataId,
        accessTypes: ["write"],
        canPersist: true,
      });
      if (!context.isLoaded) return offer(name);
      const container = variablesReference ? context.variables.get(variablesReference) : { frameId, path: [] };
      const isTopLevel = "path" in container && container.path.length === 0;
      const graphPath = (isTopLevel && levelOf(context.session.scene(), container.frameId)?.checkpoint.graphPath) || [];
      if (isTopLevel && context.session.shapes.at(graphPath)?.stateKeys.includes(name))
        return offer(pathOf(graphPath, name));
      return { dataId: null, description: "Only a top-level key of the state can be watched." };
    },
  ),

  setDataBreakpoints: reading(
    z.object({ breakpoints: z.array(z.object({ dataId: z.string(), ...conditions })) }),
    (context, { breakpoints }) => {
      const requests = breakpoints.map(({ dataId, ...rest }) => ({ path: dataId, ...rest }));
      return { breakpoints: breakpointViews(context, context.breakpoints.replace("data breakpoint", requests)) };
    },
  ),

  // Editors send every session all of their breakpoints.
  setBreakpoints: reading(z.object({ breakpoints: z.array(z.unknown()).default([]) }), (_context, { breakpoints }) => ({
    breakpoints: breakpoints.map(() => ({
      verified: false,
      message: "It is bound once the language's debugger attaches.",
    })),
  })),
  setExceptionBreakpoints: reading(z.object({}), () => ({})),
};
