/** What a runner reports while a graph runs. Checkpoint and task ids are LangGraph's own. */
import * as z from "zod";
import { graphError, graphShape, sourceLocation } from "../graph";
import { hash, json, jsonObject } from "../values";
import { customEvent, storeOperationEvent } from "./activity";

const version = z.union([z.number(), z.string()]);
import { resend } from "./tries";

/** LangGraph's checkpoint, with each channel's value replaced by its hash. Runners count versions in integers, an application as it likes. */
export const wireCheckpoint = z.object({
  v: z.number(),
  id: z.string(),
  ts: z.string(),
  /** Whole values, also of channels that LangGraph would rebuild from their ancestors' writes. */
  channel_values: z.record(z.string(), hash),
  channel_versions: z.record(z.string(), version),
  versions_seen: z.record(z.string(), z.record(z.string(), version)),
});
export type WireCheckpoint = z.infer<typeof wireCheckpoint>;

export const usage = z.object({ input_tokens: z.number(), output_tokens: z.number(), total_tokens: z.number() });
export type Usage = z.infer<typeof usage>;

const place = { threadId: z.string(), namespace: z.string() };

/** The saver's `put`. */
const checkpointEvent = z.object({
  kind: z.literal("checkpoint"),
  ...place,
  parentId: z.string().optional(),
  checkpoint: wireCheckpoint,
  /** Its `channel_versions` and `versions_seen` have only the keys that differ from the loop's last such event. */
  amends: z.boolean().optional(),
  /**
   * In an application's own call, a loop that goes on with a loaded checkpoint reports that too, under a fresh id. This
   * is its true one. After its gate come the writes and the end of each task that had finished, with no `attempts`.
   */
  loadedId: z.string().optional(),
  metadata: jsonObject,
});

/** The saver's `putWrites`. An `__interrupt__` write holds `{ id, value }` objects, one or a list. */
const writesEvent = z.object({
  kind: z.literal("writes"),
  ...place,
  checkpointId: z.string(),
  taskId: z.string(),
  writes: z.array(z.tuple([z.string(), hash])),
});

/** The graph or a subgraph starts or resumes. It comes before the namespace's first checkpoint and gate. */
const loopEvent = z.object({
  kind: z.literal("loop"),
  namespace: z.string(),
  /** The task that runs this subgraph. */
  outerTaskId: z.string().optional(),
  shape: graphShape,
  /** Compiled with `checkpointer: false`: it is recorded, but LangGraph always starts it afresh. */
  stateless: z.boolean().optional(),
  /** In an application's own call: the checkpoint that its checkpointer gave the loop. */
  loadedId: z.string().optional(),
});

/** Of a failure: the `series` of the tries that it happened in. Left out where that is not known. */
const within = z.array(z.string()).optional();

/** A subgraph's call is over. With no `halt` before it, it threw or its stream was left, and its node may go on. */
const loopEndedEvent = z.object({
  kind: z.literal("loopEnded"),
  namespace: z.string(),
  error: graphError.optional(),
  within,
});

/** A task that its gate did not list starts: a call of the functional API, or an error handler. */
const taskStartedEvent = z.object({
  kind: z.literal("taskStarted"),
  namespace: z.string(),
  taskId: z.string(),
  name: z.string(),
  /** Of a call: its arguments, and the task that makes it. */
  input: hash.optional(),
  callerId: z.string().optional(),
  /** Of an error handler: the task that failed. */
  handles: z.string().optional(),
});

/** A retry policy starts the task again, after this error. */
const taskRetriedEvent = z.object({ kind: z.literal("taskRetried"), taskId: z.string(), error: graphError.optional() });

/** A runnable with retries or fallbacks begins a try. The tries of one call have one `series`. */
const tryEvent = z.object({ kind: z.literal("try"), taskId: z.string(), series: z.string() });

const texts = z.array(z.string()).optional();

export const faultyRouter = z.object({
  name: z.string().optional(),
  source: sourceLocation.optional(),
  /** Its answers that lead to no node. */
  strays: texts,
  /** The keys of its path map. */
  choices: texts,
  /** The task's error came from it, or from its answer. */
  hasFailed: z.boolean().optional(),
});
export type FaultyRouter = z.infer<typeof faultyRouter>;

/** What a task's last attempt gave LangGraph, of which its writes do not tell. A `Send` counts as its node's name. */
export const taskOutput = z.object({
  goto: texts,
  routerAnswers: texts,
  faultyRouters: z.array(faultyRouter).optional(),
  /** Left out are those that it only passed on, from its input or from a subgraph's result. */
  unknownKeys: texts,
  /** A `Command.PARENT` takes it out of its graph. */
  leavesGraph: z.boolean().optional(),
  /** It returned such a command from its subgraph. */
  isHandedUp: z.boolean().optional(),
  /** It called `interrupt()` once more than it has answers. */
  hasUnanswered: z.boolean().optional(),
  /** The node is no function of the user's. */
  isPrebuilt: z.boolean().optional(),
});
export type TaskOutput = z.infer<typeof taskOutput>;

/**
 * Follows the task's writes. `handled`: it failed and an error handler took over. `cancelled`: it ended because
 * another task failed. A task that leaves through `Command.PARENT` is `done`.
 */
const taskFinishedEvent = z.object({
  kind: z.literal("taskFinished"),
  taskId: z.string(),
  status: z.enum(["done", "failed", "handled", "interrupted", "cancelled"]),
  durationMs: z.number(),
  attempts: z.number(),
  cached: z.boolean().optional(),
  error: graphError.optional(),
  output: taskOutput.optional(),
});

/** A key behind an `InvalidUpdateError`, with the task of each write. One that has a reducer got several `Overwrite`s. */
const conflictEvent = z.object({
  kind: z.literal("conflict"),
  namespace: z.string(),
  key: z.string(),
  taskIds: z.array(z.string()),
  hasReducer: z.boolean(),
});

/** State keys whose values changed in place during the namespace's step, and the tasks that may have done it, the likeliest first. */
const mutationEvent = z.object({
  kind: z.literal("mutation"),
  namespace: z.string(),
  key: z.string(),
  taskIds: z.array(z.string()),
});

/** The graph's own checkpointer would not take a value: a task's write, or without `taskId` the newest checkpoint's. */
const refusalEvent = z.object({
  kind: z.literal("refusal"),
  namespace: z.string(),
  taskId: z.string().optional(),
  channel: z.string(),
  /** Within the channel's value, down to the part that is to blame. */
  path: z.array(z.union([z.string(), z.int()])),
  type: z.string(),
  reason: z.string(),
});

/** What a chat model is asked, as it is. The host takes the credentials out, and judges which calls are the same. */
export const modelRequest = z.object({
  /** As the provider's method gets them. The call's `input` is what LangChain makes of them for tracing. */
  messages: hash,
  /** Plain data: the model's class and fields, and the options of the call. */
  setup: jsonObject,
  /** Rises as calls start. Their events come as they end. */
  order: z.number(),
  resend: resend.optional(),
});

export const callKind = z.enum(["model", "tool"]);

/** What the user did to a held call: gave it other input, answered it, or made it fail. */
export const byHand = z.enum(["changed", "answered", "failed"]);
export type ByHand = z.infer<typeof byHand>;

export const stateWrites = z.array(z.tuple([z.string(), hash]));

/** A model or tool call has ended. */
const callEvent = z.object({
  kind: z.literal("call"),
  taskId: z.string(),
  callKind,
  name: z.string(),
  /** The name of the prebuilt agent that makes a model call. */
  agent: z.string().optional(),
  /** A model's messages, or a tool's arguments. */
  input: hash,
  /** A model's reply message, or a tool's result. */
  output: hash.optional(),
  /** A model's parameters and tools, as plain data. */
  parameters: jsonObject.optional(),
  /** As the provider reported it. */
  usage: usage.optional(),
  error: graphError.optional(),
  within,
  durationMs: z.number(),
  /** Left out where the reply cannot stand for the whole result. */
  request: modelRequest.optional(),
  /** These are from its gate. A tool's `toolCallId` comes only with `byHand`. */
  reused: z.boolean().optional(),
  byHand: byHand.optional(),
  originalInput: hash.optional(),
  toolCallId: z.string().optional(),
  /** It is a further attempt at a call that had failed, as a verdict asked. */
  again: z.boolean().optional(),
  /** Of a tool: what its writes to the supplied store name it by. */
  useId: z.string().optional(),
  /** What tells the error's class from others of its name, in the runner's own words. */
  errorClass: z.string().optional(),
  /** The few of the error's fields by which code tells what to do about it, such as its `code`. */
  errorFields: jsonObject.optional(),
  /** Of a tool: what it wrote to the state past its result. */
  stateWrites: stateWrites.optional(),
  /** Another tool's call is around it. */
  isInTool: z.boolean().optional(),
  /** The host sets it, where it has taken a credential out of a tool's result. */
  isOutputRedacted: z.boolean().optional(),
});
export type CallEvent = z.infer<typeof callEvent>;

/** Something has taken effect that a plain run lacks. */
const differenceEvent = z.object({
  kind: z.literal("difference"),
  what: z.enum(["streaming", "suppliedStore"]),
});

/** A piece of a model's reply, or all of one that was not streamed. */
const tokenEvent = z.object({ kind: z.literal("token"), taskId: z.string(), callId: z.string(), text: z.string() });

export const storeItem = z.object({
  namespace: z.array(z.string()),
  key: z.string(),
  value: json,
  updatedAt: z.string().optional(),
});
export type StoreItem = z.infer<typeof storeItem>;

/** A write to the long-term store that the debugger supplies. A `null` value deletes the item. */
const storePutEvent = z.object({
  kind: z.literal("storePut"),
  item: storeItem,
  taskId: z.string().optional(),
  /** Of the tool calls that it was made in. */
  useIds: z.array(z.string()).optional(),
});

export const runnerEvent = z.discriminatedUnion("kind", [
  checkpointEvent,
  writesEvent,
  loopEvent,
  loopEndedEvent,
  taskStartedEvent,
  taskRetriedEvent,
  tryEvent,
  taskFinishedEvent,
  conflictEvent,
  mutationEvent,
  refusalEvent,
  callEvent,
  differenceEvent,
  tokenEvent,
  storePutEvent,
  storeOperationEvent,
  customEvent,
]);
export type RunnerEvent = z.infer<typeof runnerEvent>;
export type EventOf<Kind extends RunnerEvent["kind"]> = Extract<RunnerEvent, { kind: Kind }>;
