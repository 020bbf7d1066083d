/** What a thread file holds. docs/thread-file.md describes it. */
import * as z from "zod";
import { graphError, graphShape, sourceLocation } from "../../protocol/graph";
import { customEvent, storeOperationEvent } from "../../protocol/runner/activity";
import { byHand, usage } from "../../protocol/runner/events";
import { hostMethods, wireTuple } from "../../protocol/runner/host-methods";
import { gateTask } from "../../protocol/runner/methods";
import { resend } from "../../protocol/runner/tries";
import { hash, json, jsonObject } from "../../protocol/values";
import type { ActivityLog, CallRecord, CheckpointRecord, Execution, TurnRecord } from "../records";

const id = z.string().min(1);
const names = z.array(z.string());
const flag = z.boolean().optional();
const figure = z.number().optional();

// Records are loose, so that a field which a later version adds within this format is kept.
const pendingTask = gateTask.extend({ input: hash.optional() }).loose();

const settings = z.object({
  recursionLimit: figure,
  configurable: jsonObject.optional(),
  context: jsonObject.optional(),
});
const places = z.record(z.string(), z.string());

const checkpoint = z.looseObject({
  id,
  seedId: id.optional(),
  parentId: id.nullable(),
  namespace: z.string(),
  graphPath: names,
  graphName: z.string().optional(),
  box: z.string().optional(),
  outer: z
    .object({ checkpointId: id, taskId: id, earlierCalls: figure, spent: z.array(z.number()).optional() })
    .optional(),
  step: z.number(),
  source: z.string(),
  createdAt: z.string(),
  state: z.record(z.string(), hash),
  tasks: z.array(pendingTask),
  via: id.optional(),
  halt: hostMethods.gate.params.shape.gate.shape.halt,
  untracked: names.optional(),
  defaults: hash.optional(),
  stateless: flag,
  forced: flag,
  routed: flag,
  editsOuter: flag,
  basis: id.optional(),
  restores: id.optional(),
  changedSettings: z.object({ settings, places, kept: names }).optional(),
  nodes: names,
  summary: z.string(),
  durationMs: figure,
  tokens: figure,
  reused: z.object({ replies: z.number(), tokens: z.number() }).optional(),
  reusedResults: figure,
  byHand: z.array(byHand).optional(),
  findings: z.array(
    z.looseObject({
      kind: z.enum([
        "mutation",
        "lossy-value",
        "refused-value",
        "no-checkpointer",
        "unpaired-tool-call",
        "unknown-key",
        "unknown-node",
        "conflicting-writes",
        "caught-error",
        "caught-interrupt",
        "goto-and-edge",
      ]),
      message: z.string(),
      node: z.string().optional(),
      key: z.string().optional(),
      taskId: id.optional(),
      path: z.string().optional(),
      source: sourceLocation.optional(),
    }),
  ),
}) satisfies z.ZodType<CheckpointRecord>;

const logOf = <Entry extends z.ZodType>(entry: Entry): z.ZodType<ActivityLog<z.infer<Entry>>> =>
  z.object({ entries: z.array(entry).min(1), restarts: z.array(z.number()).optional() });
const ofRunner = { kind: true, taskId: true } as const;

const execution = z.looseObject({
  id,
  checkpointId: id,
  tasks: z.array(
    pendingTask.extend({
      status: z.enum(["pending", "done", "failed", "handled", "interrupted", "cancelled"]),
      dynamic: flag,
      callerId: id.optional(),
      handles: id.optional(),
      startedAt: z.string().optional(),
      update: z.array(z.tuple([z.string(), hash])).optional(),
      targets: names.optional(),
      interrupts: hash.optional(),
      asked: z.object({ checkpointId: id, interrupts: hash, input: hash.optional() }).optional(),
      outdated: z.enum(["unsure", "wrong"]).optional(),
      answers: jsonObject.optional(),
      answered: z.array(json).optional(),
      calls: z.array(id).optional(),
      events: logOf(customEvent.omit(ofRunner)).optional(),
      storeOperations: logOf(
        storeOperationEvent.omit(ofRunner).extend({ at: z.string(), error: z.string().optional() }),
      ).optional(),
      wroteIn: z.array(id).optional(),
      error: graphError.optional(),
      durationMs: figure,
      attempts: figure,
      earlierErrors: z.array(graphError).optional(),
      goto: names.optional(),
      routerAnswers: names.optional(),
      earlierCalls: figure,
      cached: flag,
    }),
  ),
  spent: figure,
  bookkeeping: wireTuple.shape.bookkeeping,
  settingsId: id.optional(),
  inner: z.record(z.string(), z.object({ executionId: id, taskId: id })).optional(),
  findings: checkpoint.shape.findings.optional(),
  mutations: z.array(z.object({ key: z.string(), taskIds: names })).optional(),
  approvalAsked: flag,
  withholdsQuestions: flag,
  sourceMark: z.string().optional(),
  error: graphError.optional(),
}) satisfies z.ZodType<Execution>;

const call = z.looseObject({
  id,
  path: names.min(1),
  callKind: z.enum(["model", "tool"]),
  agent: z.string().optional(),
  name: z.string(),
  input: hash,
  output: hash.optional(),
  parameters: hash.optional(),
  usage: usage.optional(),
  error: graphError.optional(),
  durationMs: z.number(),
  request: z
    .object({
      messages: hash,
      setup: z.string(),
      run: id,
      order: z.number(),
      resend: resend.extend({ options: hash.optional() }).optional(),
    })
    .optional(),
  replyKey: z.string().optional(),
  reused: flag,
  byHand: byHand.optional(),
  originalInput: hash.optional(),
  toolCallId: z.string().optional(),
  again: flag,
  stateWrites: z.array(z.tuple([z.string(), hash])).optional(),
  errorClass: z.string().optional(),
  errorFields: jsonObject.optional(),
  isInTool: flag,
  isOutputRedacted: flag,
  repeat: figure,
  executionId: id.optional(),
  slot: z.string().optional(),
  storeWrites: names.optional(),
}) satisfies z.ZodType<CallRecord>;

const turn = z.looseObject({
  id,
  input: hash.optional(),
  settings: settings.optional(),
  places: places.optional(),
  shape: hash.optional(),
  fingerprint: z.string().optional(),
  abandons: z.array(id).optional(),
  answers: z.array(z.object({ executionId: id, node: z.string(), value: json })),
}) satisfies z.ZodType<TurnRecord>;

const row = wireTuple.pick({ namespace: true, parentId: true, checkpoint: true, metadata: true, pendingWrites: true });

export const records = { turn, checkpoint, execution, call, row };

export const threadHead = z.object({
  graph: id,
  id,
  name: z.string().optional(),
  preview: z.string(),
  position: z.object({ headId: id, tip: z.array(id).min(1).optional() }),
  details: z.object({
    subgraphs: z.record(z.string(), graphShape).optional(),
    called: z.array(z.object({ caller: z.string(), label: z.string(), shape: graphShape })).optional(),
    edges: z.array(z.object({ graphPath: z.string(), source: z.string(), target: z.string(), call: flag })).optional(),
    isFromApplication: flag,
  }),
});

/** Checkpoints and rows name every key of the state, so they are put together one by one, at each iteration. */
export interface ThreadContent extends z.infer<typeof threadHead> {
  turns: TurnRecord[];
  checkpoints: Iterable<CheckpointRecord>;
  executions: Execution[];
  calls: CallRecord[];
  rows: Iterable<z.infer<typeof row>>;
}

/** The parser has taken out each one that is a text. */
const blobs = z.record(z.string(), z.never("is no text"));
const texts = z.array(z.string());

/** `thread` as it is written, with a JSON text for each record. */
export const writtenThread = threadHead.extend({
  position: z.string(),
  details: z.string(),
  turns: texts,
  checkpoints: texts,
  executions: texts,
  calls: texts,
  rows: texts,
  blobs,
});

/** Its paths are absolute, and `folder` is the project's. */
export const format1Content = threadHead.extend({
  folder: z.string(),
  checkpoints: z.array(checkpoint),
  executions: z.array(execution),
  calls: z.array(call),
  rows: z.array(row),
  blobs,
});
