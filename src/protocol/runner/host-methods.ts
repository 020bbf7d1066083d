/** The runner's side of the protocol of `methods.ts`: what it asks the host, and what it tells it. */
import * as z from "zod";
import { sourceLocation } from "../graph";
import { blobs, hash, jsonObject, value } from "../values";
import { callGate, callVerdict } from "./call-gate";
import { runnerEvent, wireCheckpoint } from "./events";
import { gateTask, secretTexts, views } from "./methods";
import { storeAnswer, storeRead } from "./recorded-store";

export const wireTuple = z.object({
  threadId: z.string(),
  namespace: z.string(),
  parentId: z.string().optional(),
  checkpoint: wireCheckpoint,
  metadata: jsonObject,
  /** Task id, channel and value. */
  pendingWrites: z.array(z.tuple([z.string(), z.string(), hash])),
  /**
   * Steps of the recursion limit that are used up here. The resumed loop gets the rest, or the whole limit if
   * none is left. Without it, LangGraph's own budget for a resumed call stands.
   */
  spent: z.int().optional(),
  /**
   * Given where no interrupt has ended the run, so the step goes on as if it had never been left: no finished task runs
   * again, and only these channels make tasks pending. LangGraph.js would also act on one that a running loop passes over.
   */
  triggers: z.array(z.string()).optional(),
  /** Given likewise: the `bookkeeping` of the step's gate. A plain resume after an interrupt has lost it. */
  bookkeeping: z.record(z.string(), value).optional(),
  /** It is the end of an earlier call. The loop takes its input, even if the graph around it is resuming. */
  takesInput: z.boolean().optional(),
});
export type WireTuple = z.infer<typeof wireTuple>;

/**
 * There is one at every checkpoint that a loop writes or resumes from, after the checkpoint's event and before any of its
 * tasks starts or is looked up in a cache.
 */
const gate = z.object({
  namespace: z.string(),
  checkpointId: z.string(),
  /** All of the step's tasks in LangGraph's order, also where the loop halts, and finished ones on a resume. */
  tasks: z.array(gateTask),
  /** Steps of the recursion limit that are used up: the limit less the steps that may still run. */
  spent: z.number(),
  /** The state's values that no checkpoint may hold. They are only shown, and never stored. */
  untracked: z.record(z.string(), value).optional(),
  /** By state key, what the state's class gives a node where nothing has been written. */
  defaults: z.record(z.string(), value).optional(),
  /** The values of `AGENT_BOOKKEEPING`, which `untracked` leaves out. */
  bookkeeping: z.record(z.string(), value).optional(),
  /** The ids of the tasks that have a timeout, and whether the step as a whole has one. */
  timed: z.array(z.string()).optional(),
  stepTimed: z.boolean().optional(),
  views,
  /** The loop goes no further. */
  halt: z.enum(["end", "interruptBefore", "interruptAfter", "recursionLimit"]).optional(),
});
export type Gate = z.infer<typeof gate>;

/** There is one after its `taskStarted`, before an error handler runs, or a call of the functional API that has a timeout. */
const taskGate = z.object({ taskId: z.string(), timed: z.boolean() });
export type TaskGate = z.infer<typeof taskGate>;

/** Requests from the runner to the host. The runner sends its waiting events before each. */
export const hostMethods = {
  /** Asked where the run's holds say so. The host answers when the step may run. */
  gate: {
    params: z.object({ runId: z.int(), gate }),
    /**
     * `untimed`: tasks to run without their timeout, as a stop may come inside them. `stepUntimed`: so is the step.
     * `earlierCalls`: by task id, the subgraph calls to count as made, so that a task goes on with its last attempt.
     * `enter`: a task at whose first line the attached line debugger is to stop.
     */
    result: z.object({
      untimed: z.array(z.string()),
      stepUntimed: z.boolean().optional(),
      earlierCalls: z.record(z.string(), z.int()).optional(),
      enter: z.string().optional(),
    }),
  },
  /** Asked likewise. The host answers when the task may run, and whether without its timeout. */
  taskGate: {
    params: z.object({ runId: z.int(), gate: taskGate }),
    result: z.object({ untimed: z.boolean() }),
  },
  /** The saver's `getTuple`. `blobs` has all that the tuple refers to, at any depth. */
  getCheckpoint: {
    params: z.object({
      runId: z.int(),
      threadId: z.string(),
      namespace: z.string(),
      checkpointId: z.string().optional(),
    }),
    result: z.object({ tuple: wireTuple.optional(), blobs }),
  },
  /** Asked before a chat model's or a tool's call, and after its failure, where the run's holds say so. */
  callGate: { params: z.object({ runId: z.int(), gate: callGate }), result: callVerdict },
  /** Asked in a run that `isReplay`. */
  readStore: { params: z.object({ runId: z.int(), read: storeRead }), result: storeAnswer },
  /** The saver's `list`, newest first. */
  listCheckpoints: {
    params: z.object({
      runId: z.int(),
      threadId: z.string().optional(),
      namespace: z.string().optional(),
      before: z.string().optional(),
      limit: z.number().optional(),
      filter: jsonObject.optional(),
    }),
    result: z.object({ tuples: z.array(wireTuple), blobs }),
  },
  /** User code reads the terminal, at load or later. The runner may cancel the request. */
  prompt: {
    params: z.object({
      text: z.string(),
      /** The end of the output since the last read. */
      printed: z.string(),
      masked: z.boolean(),
      /** The user's lines on the stack, innermost first. */
      callers: z.array(sourceLocation),
      /** As far as they are known. `callId` is the same for the reads of one attempt at a node or a tool. */
      runId: z.int().optional(),
      taskId: z.string().optional(),
      callId: z.string().optional(),
    }),
    /** Either `text` and `secrets`, or a `refusal` to throw. `isWithdrawn`: the run has been given up. */
    result: z.object({
      text: z.string().optional(),
      secrets: secretTexts.optional(),
      refusal: z.string().optional(),
      isWithdrawn: z.boolean().optional(),
    }),
  },
} as const;

/**
 * The notification `report`. Events wait at most a few milliseconds, so that a step is one message.
 * `blobs` has what they refer to, less what this run has already sent or received.
 */
export const report = z.object({
  runId: z.int(),
  blobs,
  events: z.array(runnerEvent),
  /** After the events, the run has come to this and does not hold. It goes on once the report has left its process. */
  gate: gate.optional(),
  taskGate: taskGate.optional(),
});
export type Report = z.infer<typeof report>;

/**
 * The notification `files`: the user's files that the code depends on, each once, no later than the answer, report or
 * question that follows their use. They are its modules, also those that a node imports, and whatever else was read
 * while a module was imported. `written` are those of them, and the env files, that the graph's process has itself
 * changed. They no longer count.
 */
export const filesNews = z.object({
  /** `stamp` is `<mtime in nanoseconds>:<size>`, taken before the file was read. */
  read: z.array(z.object({ path: z.string(), stamp: z.string() })),
  written: z.array(z.string()),
});
export type FilesNews = z.infer<typeof filesNews>;

export type HostMethod = keyof typeof hostMethods;
export type HostParams<Method extends HostMethod> = z.infer<(typeof hostMethods)[Method]["params"]>;
export type HostResult<Method extends HostMethod> = z.infer<(typeof hostMethods)[Method]["result"]>;
