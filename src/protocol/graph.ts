/** What a runner says about a graph: its structure and its inputs. */
import * as z from "zod";
import { json, jsonObject } from "./values";

/** Lines, columns and a notebook's code cells count from 1. In a notebook, `line` is the line of that cell. */
export const sourceLocation = z.object({
  path: z.string(),
  cell: z.int().optional(),
  line: z.number(),
  column: z.number().optional(),
});
export type SourceLocation = z.infer<typeof sourceLocation>;

export const graphError = z.object({
  name: z.string(),
  message: z.string(),
  /** As the language prints it, with the user's own lines. */
  stack: z.string().optional(),
  /** The innermost frame in the user's code. */
  source: sourceLocation.optional(),
  /** It is not the node's error, but that of a router after it, which threw or gave an `answer` outside its `targets`. */
  router: z
    .object({ name: z.string().optional(), answer: z.string().optional(), targets: z.array(z.string()).optional() })
    .optional(),
});
export type GraphError = z.infer<typeof graphError>;

const shapeNode = z.object({
  name: z.string(),
  source: sourceLocation.optional(),
  /** A router leaves this node and declares no targets. */
  openRouter: z.boolean().optional(),
  /** Only a node that a router leaves has these: the targets that its routers declare. */
  routerTargets: z.array(z.string()).optional(),
  /** It is there to deal with the last message's tool calls: a `ToolNode`, or a function that reads them. */
  runsTools: z.boolean().optional(),
  /** It is a `ToolNode` itself, so a later node that reads the calls does not run them. */
  isToolNode: z.boolean().optional(),
  deferred: z.boolean().optional(),
  interruptBefore: z.boolean().optional(),
  interruptAfter: z.boolean().optional(),
  /** The node that takes over when this one fails. */
  errorHandler: z.string().optional(),
  /** The node is not its `subgraph`, but has code of its own that calls it. */
  callsSubgraph: z.boolean().optional(),
  get subgraph(): z.ZodOptional<typeof graphShape> {
    return graphShape.optional();
  },
});
export type ShapeNode = z.infer<typeof shapeNode>;

export const graphShape = z.object({
  /** The name that the graph or agent was given, if any. */
  name: z.string().optional(),
  /** `__start__` first and `__end__` last. */
  nodes: z.array(shapeNode),
  /** Only declared edges. `label` is the router's answer that takes the edge. */
  edges: z.array(
    z.object({ source: z.string(), target: z.string(), conditional: z.boolean(), label: z.string().optional() }),
  ),
  /** The channels that are the state, but for untracked ones. */
  stateKeys: z.array(z.string()),
  /** The channels in which a node waits for several others, named `join:a+b:node`. */
  joins: z.array(z.string()).optional(),
  /** The state is the value of its only key, as in an `entrypoint`. */
  bareState: z.boolean().optional(),
});
export type GraphShape = z.infer<typeof graphShape>;

/** A statement of a script or a notebook that loading did not run to its end. */
export const leftOut = z.object({
  source: sourceLocation,
  /** Its first line. */
  code: z.string(),
  /**
   * `call`: of a graph, a model or a tool. `request`: any other use of the network. `shell`: it starts a program. `write`: it would destroy a file.
   * `look`: it only shows or draws something. `dependent`: it uses what another of these would have given.
   * `unneeded`: it comes after the graph, or after a failure in its cell.
   */
  reason: z.enum(["call", "request", "shell", "write", "magic", "terminal", "look", "failed", "dependent", "unneeded"]),
  /** For `failed`. */
  error: z.string().optional(),
});
export type LeftOut = z.infer<typeof leftOut>;

/** The arguments of the first call of the graph that loading left out. `configurable` has no ids of LangGraph's own. */
export const sampleCall = z.object({
  /** Left out where it would be typed at the terminal. */
  input: json.optional(),
  configurable: jsonObject.optional(),
  context: jsonObject.optional(),
  recursionLimit: z.int().optional(),
});
export type SampleCall = z.infer<typeof sampleCall>;

export const graphDescription = z.object({
  /** The export that was loaded, also when the request named none. */
  exportName: z.string(),
  shape: graphShape,
  /** JSON Schemas, left out where they cannot be read. */
  inputSchema: jsonObject.optional(),
  contextSchema: jsonObject.optional(),
  /** A function made the graph from the `configurable` and `context` that it was loaded with. */
  takesSettings: z.boolean().optional(),
  /** That function has read the `thread_id`, so another thread needs another graph. */
  takesThread: z.boolean().optional(),
  hasCheckpointer: z.boolean(),
  hasStore: z.boolean(),
  /** That store ends with the process. */
  isStoreInMemory: z.boolean().optional(),
  sample: sampleCall.optional(),
  /** In the order of the source. */
  leftOut: z.array(leftOut).optional(),
  /** The statements whose calls were made, as `allowCalls` lets them be. */
  madeCalls: z.array(sourceLocation).optional(),
  /** Things to tell the user once. */
  warnings: z.array(z.string()),
});
export type GraphDescription = z.infer<typeof graphDescription>;
