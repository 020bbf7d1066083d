/** The arguments of those of DAP's own requests that are more than a view. */
import * as z from "zod";
import { launchRequest } from "./launch";
import { madeAt } from "./requests";

const none = z.object({});
const conditions = { condition: z.string().optional(), hitCondition: z.string().optional() };
const owningGraph = z.object({ key: z.string(), cwd: z.string() }).optional();

export const standardArguments = {
  launch: launchRequest,
  configurationDone: none,
  // An editor sends the launch configuration as it is now, which the user may have changed.
  restart: z.object({ arguments: launchRequest.optional().catch(undefined) }),
  continue: madeAt,
  next: madeAt,
  stepIn: madeAt,
  stepOut: madeAt,
  stepBack: madeAt,
  reverseContinue: madeAt,
  pause: none,
  setBreakpoints: z.object({
    file: z.string(),
    breakpoints: z.array(z.object({ line: z.number(), logMessage: z.string().optional(), ...conditions })),
  }),
  setFunctionBreakpoints: z.object({
    breakpoints: z.array(z.object({ name: z.string(), graph: owningGraph, ...conditions })),
  }),
  setDataBreakpoints: z.object({ breakpoints: z.array(z.object({ dataId: z.string(), ...conditions })) }),
  setExceptionBreakpoints: z.object({ filters: z.array(z.string()).default([]) }),
  evaluate: z.object({ expression: z.string(), checkpointId: z.string().optional() }),
};
