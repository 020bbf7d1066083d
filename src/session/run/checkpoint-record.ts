/** Makes the timeline's record of a checkpoint that LangGraph has written. */
import type { GraphShape } from "../../protocol/graph";
import { START } from "../../protocol/names";
import type { EventOf } from "../../protocol/runner/events";
import type { Gate } from "../../protocol/runner/host-methods";
import type { GateTask } from "../../protocol/runner/methods";
import type { Hash } from "../../protocol/values";
import { timestamp } from "../../store/clock";
import type { CheckpointRecord, PendingTask } from "../../store/records";
import type { Thread } from "../../store/thread";
import { plainObject } from "../../values/forms";
import { writeMember } from "../../values/members";
import { findingsOf } from "../findings";
import { callsOf } from "../inspect/calls";
import { summaryOf } from "../inspect/changes";
import { SENDS_CHANNEL, sendsIn } from "../sends";
import { isStateKey, type Shapes } from "../shapes";
import { takeBox } from "./boxes";
import { enclosingTasks, type Loop } from "./loop";

export function recordOf(
  thread: Thread,
  shapes: Shapes,
  loop: Loop,
  { checkpoint, metadata }: EventOf<"checkpoint">,
  gate: Gate,
): CheckpointRecord {
  const { namespace, graphPath, shape, outer, stateless } = loop;
  const source = String(metadata.source);
  const via = source === "loop" ? loop.execution : undefined;
  const before = loop.checkpointId === undefined ? {} : thread.checkpoint(loop.checkpointId).state;
  const state = stateOf(shape, checkpoint.channel_values, gate.views);
  const ran = (via?.tasks ?? []).filter(({ name, dynamic }) => name !== START && !dynamic);
  const calls = via ? callsOf(thread, via) : [];
  const tokens = (reused: boolean): number =>
    calls.reduce((sum, call) => sum + (Boolean(call.reused) === reused ? (call.usage?.total_tokens ?? 0) : 0), 0);
  const reusedReplies = calls.filter(({ callKind, reused }) => reused && callKind === "model").length;
  const reusedResults = calls.filter(({ callKind, reused }) => reused && callKind === "tool").length;
  const byHand = [...new Set(calls.flatMap((call) => call.byHand ?? []))];
  const parentId = loop.checkpointId ?? null;
  const untracked = Object.keys(gate.untracked ?? {});

  const record = {
    id: checkpoint.id,
    parentId,
    namespace,
    graphPath,
    graphName: outer && source === "input" ? shape.name : undefined,
    box: takeBox(thread, loop),
    outer: outer && {
      checkpointId: outer.execution.checkpointId,
      taskId: outer.task.id,
      earlierCalls: outer.task.earlierCalls,
      spent: enclosingTasks(loop).map(({ execution }) => execution.spent ?? 0),
    },
    step: Number(metadata.step),
    source,
    createdAt: timestamp(),
    state,
    tasks: withInputs(thread, gate.tasks, checkpoint.channel_values[SENDS_CHANNEL]),
    via: via?.id,
    halt: gate.halt,
    untracked: untracked.length > 0 ? untracked : undefined,
    defaults: gate.defaults && parentId !== null ? thread.addValue(plainObject(gate.defaults)) : undefined,
    stateless: stateless || (outer && thread.checkpoint(outer.execution.checkpointId).stateless),
    nodes: ran.map(({ name }) => name),
    summary: source === "input" ? "" : summaryOf(thread.values, before, state),
    durationMs: ran.length > 0 ? ran.reduce((longest, task) => Math.max(longest, task.durationMs ?? 0), 0) : undefined,
    tokens: tokens(false) || undefined,
    reused: reusedReplies > 0 ? { replies: reusedReplies, tokens: tokens(true) } : undefined,
    reusedResults: reusedResults || undefined,
    byHand: byHand.length > 0 ? byHand : undefined,
  };
  return { ...record, findings: findingsOf(thread, shapes, record, via) };
}

function stateOf(shape: GraphShape, channels: Record<string, Hash>, views: Gate["views"] = {}): Record<string, Hash> {
  const entries: [string, Hash][] = [];
  for (const key of Object.keys(channels)) {
    const given = Object.hasOwn(views, key) ? views[key] : channels[key];
    if (given && isStateKey(shape, key)) entries.push([key, given]);
  }
  return Object.fromEntries(entries);
}

function withInputs(thread: Thread, tasks: GateTask[], sendsHash: string | undefined): PendingTask[] {
  const sends = sendsIn(thread.values, sendsHash);
  return tasks.map((task) => {
    const fields = task.sendIndex === undefined ? undefined : sends[task.sendIndex]?.fields;
    return fields && "args" in fields ? { ...task, input: writeMember(fields, "args", thread.addBlob) } : task;
  });
}
