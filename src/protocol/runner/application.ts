/**
 * A runner inside an application's process. The host listens as for any runner, at the address in `ADDRESS_VARIABLE`. Each
 * process that imports LangGraph opens both pipes, and writes the same `PROCESS_ID_LENGTH` random characters first on each.
 *
 * A call of a graph is a run that the runner begins by itself, under a negative id. It never waits for the host, except at
 * a gate where it holds. With `HOLDS_VARIABLE` set it begins by holding everywhere, and the process keeps its newest
 * `KEPT_CALLS` calls: a request with `call` among its parameters is then answered for that call's graph. Without, it holds
 * nowhere, and is sent nothing but `secrets`.
 *
 * A process that ends with messages unsent says so in a `trouble`, on a second pair of pipes, as its first is full.
 *
 * An `abort`, a gate that is refused, a closed pipe or a fault of the runner's own ends the recording, and the call runs on.
 */
import * as z from "zod";
import { graphError, graphShape, sourceLocation } from "../graph";
import { json, jsonObject } from "../values";

/** Where a graph was compiled. */
const graphOrigin = z.object({
  /** The module and name that it is bound to, or else the function that compiled it. */
  place: z.object({ file: z.string(), name: z.string() }).optional(),
  /** For a runner that cannot tell: the user's lines on the stack, innermost first. */
  frames: z.array(sourceLocation).optional(),
  /** The id under which LangGraph's server calls it. */
  graphId: z.string().optional(),
});

/** The notification `began`, before the call's first report. Its loop has loaded its checkpoint. */
export const callBegan = z.object({
  runId: z.int(),
  /** In milliseconds since 1970. It puts the calls of several processes in order. */
  at: z.number(),
  threadId: z.string().optional(),
  origin: graphOrigin,
  shape: graphShape,
  hasCheckpointer: z.boolean(),
  hasStore: z.boolean(),
  /** The members that are plain data, less LangGraph's own. */
  settings: z.object({
    configurable: jsonObject.optional(),
    context: jsonObject.optional(),
    recursionLimit: z.int().optional(),
  }),
  /** The checkpoint that the application's checkpointer gave it. */
  loadedId: z.string().optional(),
  /** Only if it goes on with that checkpoint as it is: its input is nothing, or a `Command` with no more than `resume`. */
  resumes: z.boolean().optional(),
  /** The `resume` of its `Command`. */
  answer: json.optional(),
  /** The plain data in the rest of its settings: the fields of objects, and keys that begin with `__`. It is only searched for credentials. */
  unstored: jsonObject.optional(),
});
export type CallBegan = z.infer<typeof callBegan>;

/** The notification `ended`, after the call's last report. None follows an `abort`, or a `run` that replaces it. */
export const callEnded = z.object({ runId: z.int(), error: graphError.optional() });
export type CallEnded = z.infer<typeof callEnded>;

/** The notification `joined`, which is a process's first message. */
export const processJoined = z.object({});

/** The notification `trouble`: why calls are not recorded, or one is not recorded to its end, with the next step. */
export const trouble = z.object({ message: z.string(), runId: z.int().optional() });
export type Trouble = z.infer<typeof trouble>;

/** The notification `environment`, where that has changed: before a call begins, and before an error. It too is only searched. */
export const environmentNews = z.object({ variables: z.record(z.string(), z.string()) });

export const applicationNews = {
  joined: processJoined,
  environment: environmentNews,
  began: callBegan,
  ended: callEnded,
  trouble,
};
