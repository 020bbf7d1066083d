/**
 * A thread's current branch as a replay needs it: what went in, and what came of each step. Its values have their lists
 * in place, no credentials and no paths of the machine. A kept file is one, written compactly.
 */
import * as z from "zod";
import { callKind } from "../../protocol/runner/events";
import { storeOperationName } from "../../protocol/runner/activity";
import { json, jsonObject, value, type Fields } from "../../protocol/values";

const state = z.custom<Fields>((given) => jsonObject.safeParse(given).success, "a state is required");
const failure = z.object({ name: z.string(), message: z.string() });
const settings = z.object({
  recursionLimit: z.int().optional(),
  configurable: jsonObject.optional(),
  context: jsonObject.optional(),
});

/** With neither `output` nor `error`, it is a tool that asked a question. */
const call = z.object({
  kind: callKind,
  name: z.string(),
  /** How many answers its task had had. A node runs again from its start after each. */
  afterAnswers: z.int().optional(),
  /** The task need not make it: it failed, or an earlier go made it. */
  isOptional: z.boolean().optional(),
  /** The user changed or answered it, so its own arguments were never checked. */
  isByHand: z.boolean().optional(),
  parameters: value.optional(),
  input: value,
  output: value.optional(),
  /** What a tool wrote to the state past its result. */
  writes: z.array(z.tuple([z.string(), value])).optional(),
  error: failure.extend({ errorClass: z.string().optional(), errorFields: jsonObject.optional() }).optional(),
  /** It was cut short, by a timeout or by the failure of another task. */
  cancelledAfterMs: z.number().optional(),
});
export type Call = z.infer<typeof call>;

const storeUse = z.object({
  operation: storeOperationName,
  namespace: z.array(z.string()),
  key: z.string().optional(),
  query: z.string().optional(),
  filter: value.optional(),
  limit: z.number().optional(),
  offset: z.number().optional(),
  value: value.optional(),
});
export type StoreUse = z.infer<typeof storeUse>;

const question = z.object({ asked: value.optional(), answer: json.optional() });
export type Question = z.infer<typeof question>;

/** A `Send` has its input. */
const pending = z.array(z.object({ node: z.string(), input: value.optional() }));
export type Pending = z.infer<typeof pending>;

const task = z.object({
  node: z.string(),
  /** A call of the functional API, or an error handler. */
  isDynamic: z.boolean().optional(),
  isCached: z.boolean().optional(),
  isUnfinished: z.boolean().optional(),
  calls: z.array(call).optional(),
  /** They are left out, as no tool runs. */
  modelCallsInTools: z.int().optional(),
  store: z.array(storeUse).optional(),
  /** Only the last may lack its answer. */
  questions: z.array(question).optional(),
  /** The steps of each graph that it called. */
  get subgraphs(): z.ZodOptional<z.ZodArray<z.ZodArray<typeof step>>> {
    return z.array(z.array(step)).optional();
  },
  /** These two only beside other tasks, to tell whose a value or a route is. */
  next: z.array(z.string()).optional(),
  update: z.array(z.tuple([z.string(), value])).optional(),
  error: failure.optional(),
});
export type Task = z.infer<typeof task>;

const edit = z.object({
  /** `question`: when the step has asked, after so many answers. `subgraph`: with an edit in one of the step's. */
  madeAt: z.enum(["question", "subgraph"]).optional(),
  afterAnswers: z.int().optional(),
  editsOuter: z.boolean().optional(),
  settings: settings.optional(),
  state,
  /** Where it changed them. */
  next: pending.optional(),
});
export type Edit = z.infer<typeof edit>;

/** One that has not ended has `stop`, in place of `state` and `next`. */
const step = z.object({
  step: z.int(),
  start: state,
  edits: z.array(edit).optional(),
  waitsForApproval: z.boolean().optional(),
  isPastLimit: z.boolean().optional(),
  tasks: z.array(task),
  state: state.optional(),
  next: z.array(z.string()).optional(),
  stop: z.enum(["error", "interrupt", "paused"]).optional(),
  error: failure.optional(),
});
export type Step = z.infer<typeof step>;

const turn = z.object({
  /** The minutes in which it ran. */
  at: z.array(z.iso.datetime({ precision: -1 })).min(1),
  settings: settings.optional(),
  input: value.optional(),
  /** In its place, where the record begins in the middle of a turn. */
  pending: pending.optional(),
  steps: z
    .array(step)
    .min(1)
    .refine((steps) => !steps.at(-1)?.next?.length, "its last steps are missing"),
});
export type Turn = z.infer<typeof turn>;

export const transcript = z.object({
  graph: z.string(),
  threadId: z.string(),
  name: z.string().optional(),
  /** `import`: its calls are not on record. */
  origin: z.enum(["application", "import"]).optional(),
  ignore: z.array(z.string()).optional(),
  ignoreText: z.array(z.string()).optional(),
  turns: z.array(turn).min(1),
});
export type Transcript = z.infer<typeof transcript>;

/** The step and those of its subgraphs, at any depth. */
export function withInnerSteps(outer: Step): Step[] {
  return [outer, ...outer.tasks.flatMap(({ subgraphs = [] }) => subgraphs.flat().flatMap(withInnerSteps))];
}

export function stepsOf({ turns }: Transcript): Step[] {
  return turns.flatMap(({ steps }) => steps.flatMap(withInnerSteps));
}

export function tasksOf(whole: Transcript): Task[] {
  return stepsOf(whole).flatMap(({ tasks }) => tasks);
}

/** As its tasks got it. */
export function stateBefore({ start, edits }: Step): Fields {
  return edits?.at(-1)?.state ?? start;
}

export function isWrite({ operation }: Pick<StoreUse, "operation">): boolean {
  return operation === "put" || operation === "delete";
}

export function hasEnded({ output, error }: Call): boolean {
  return output !== undefined || error !== undefined;
}
