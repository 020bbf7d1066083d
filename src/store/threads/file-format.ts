/** The thread file: its schema, and how it is sealed and read. docs/threads.md describes it. */
import * as z from "zod";
// `z.core` would bundle all of Zod, with its translations.
import { toDotPath } from "zod/v4/core";
import { messageOf } from "../../protocol/errors";
import { graphError, graphShape, sourceLocation } from "../../protocol/graph";
import { gateTask, hostMethods, wireTuple } from "../../protocol/runner/methods";
import { usage } from "../../protocol/runner/events";
import { blobs, hash, jsonObject } from "../../protocol/values";
import { hashOf } from "../../values/blobs";
import { isObject } from "../../values/forms";
import type { CallRecord, CheckpointRecord, Execution } from "../records";
import { threadErrors } from "./errors";
import { checkReferences } from "./file-references";

const FORMAT = "langgraph-debugger-thread";
const VERSION = 1;

const id = z.string().min(1);
const names = z.array(z.string());
const flag = z.boolean().optional();
const figure = z.number().optional();

// Records are loose, so that a field which a later version adds within this format is kept.
const pendingTask = gateTask.extend({ input: hash.optional() }).loose();

const checkpoint = z.looseObject({
  id,
  seedId: id.optional(),
  parentId: id.nullable(),
  namespace: z.string(),
  graphPath: names,
  outer: z
    .object({ checkpointId: id, taskId: id, earlierCalls: figure, spent: z.array(z.number()).optional() })
    .optional(),
  step: z.number(),
  source: z.string(),
  createdAt: z.string(),
  state: z.record(z.string(), hash),
  tasks: z.array(pendingTask),
  via: id.optional(),
  halt: hostMethods.gate.params.shape.halt,
  untracked: names.optional(),
  stateless: flag,
  forced: flag,
  nodes: names,
  summary: z.string(),
  durationMs: figure,
  tokens: figure,
  reused: z.object({ replies: z.number(), tokens: z.number() }).optional(),
  findings: z.array(
    z.looseObject({
      kind: z.enum(["mutation", "lossy-value", "unpaired-tool-call"]),
      message: z.string(),
      node: z.string().optional(),
      key: z.string().optional(),
      path: z.string().optional(),
      source: sourceLocation.optional(),
    }),
  ),
}) satisfies z.ZodType<CheckpointRecord>;

const execution = z.looseObject({
  id,
  checkpointId: id,
  tasks: z.array(
    pendingTask.extend({
      status: z.enum(["pending", "done", "failed", "handled", "interrupted", "cancelled"]),
      dynamic: flag,
      update: z.array(z.tuple([z.string(), hash])).optional(),
      targets: names.optional(),
      interrupts: hash.optional(),
      answers: jsonObject.optional(),
      calls: z.array(id).optional(),
      error: graphError.optional(),
      durationMs: figure,
      attempts: figure,
      earlierCalls: figure,
      cached: flag,
    }),
  ),
  spent: figure,
  inner: z.record(z.string(), z.object({ executionId: id, taskId: id })).optional(),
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
  name: z.string(),
  input: hash,
  output: hash.optional(),
  parameters: hash.optional(),
  usage: usage.optional(),
  error: graphError.optional(),
  durationMs: z.number(),
  replyKey: z.string().optional(),
  reused: flag,
  repeat: figure,
  executionId: id.optional(),
  slot: z.string().optional(),
}) satisfies z.ZodType<CallRecord>;

const content = z.object({
  graph: id,
  id,
  name: z.string().optional(),
  preview: z.string(),
  /** The project's folder, where the records' source locations point. */
  folder: z.string(),
  position: z.object({ headId: id, tip: z.array(id).min(1).optional() }),
  details: z.object({
    subgraphs: z.record(z.string(), graphShape).optional(),
    edges: z.array(z.object({ graphPath: z.string(), source: z.string(), target: z.string(), call: flag })).optional(),
  }),
  checkpoints: z.array(checkpoint),
  executions: z.array(execution),
  calls: z.array(call),
  rows: z.array(
    wireTuple.pick({ namespace: true, parentId: true, checkpoint: true, metadata: true, pendingWrites: true }),
  ),
  blobs,
});
export type ThreadContent = z.infer<typeof content>;

export function threadFileText(thread: object): string {
  const checksum = hashOf(JSON.stringify(thread));
  return `${JSON.stringify({ format: FORMAT, version: VERSION, checksum, thread })}\n`;
}

/** Either all of it can be stored and opened, or this throws a `UserError`. */
export function parseThreadFile(file: string, text: string): ThreadContent {
  const sealed = parseJson(file, text);
  if (!isObject(sealed) || sealed.format !== FORMAT) throw threadErrors.notAThreadFile(file);
  if (typeof sealed.version === "number" && sealed.version > VERSION) throw threadErrors.newer(file, sealed.version);
  try {
    if (sealed.version !== VERSION) throw new Error("its version is missing");
    if (sealed.checksum !== hashOf(JSON.stringify(sealed.thread ?? null))) throw new Error("its checksum is wrong");
    const thread = content.parse(sealed.thread);
    checkReferences(thread);
    return thread;
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    throw threadErrors.damaged(file, issue ? `${toDotPath(issue.path)}: ${issue.message}` : messageOf(error));
  }
}

function parseJson(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw text.includes(FORMAT)
      ? threadErrors.damaged(file, "it is cut short, or no longer JSON")
      : threadErrors.notAThreadFile(file);
  }
}
