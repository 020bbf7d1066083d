/** Checks that a thread file's parts fit together: every id and hash leads somewhere, and nothing goes in a circle. */
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord, TaskRecord } from "../records";
import { beginsTurn } from "../turns";
import type { ThreadContent } from "./file-schema";
import { demand, valueChecker } from "./file-values";
import type { Spool } from "./spool";

function byId<Item>(items: Item[], kind: string, idOf: (item: Item) => string): (id: string) => Item {
  const index = new Map(items.map((item) => [idOf(item), item]));
  demand(index.size === items.length, `two ${kind}s have one id`);
  return (id) => {
    demand(index.has(id), `${kind} ${id} is missing`);
    return index.get(id)!;
  };
}

export function checkReferences(thread: ThreadContent, blobs: Spool): void {
  const checkValue = valueChecker(blobs);
  const checkValues = (...hashes: (Hash | undefined)[]): void => {
    for (const each of hashes) if (each !== undefined) checkValue(each);
  };
  // A state and a row name every key, so neither is kept.
  const checkpoints = Array.from(thread.checkpoints, (checkpoint): CheckpointRecord => {
    Object.values(checkpoint.state).forEach(checkValue);
    return { ...checkpoint, state: {} };
  });
  const rows = Array.from(thread.rows, ({ namespace, checkpoint, pendingWrites }) => {
    Object.values(checkpoint.channel_values).forEach(checkValue);
    for (const [, , value] of pendingWrites) checkValue(value);
    return { id: checkpoint.id, namespace };
  });
  const checkpointOf = byId(checkpoints, "checkpoint", ({ id }) => id);
  const executionOf = byId(thread.executions, "execution", ({ id }) => id);
  const callOf = byId(thread.calls, "call", ({ id }) => id);
  const rowOf = byId(rows, "row", ({ id }) => id);
  const depthOf = (executionId: string): number => checkpointOf(executionOf(executionId).checkpointId).graphPath.length;

  const earlier = new Map<string, CheckpointRecord>();
  for (const checkpoint of checkpoints) {
    const { id, parentId, seedId, restores, outer, via, graphPath, namespace } = checkpoint;
    for (const before of [parentId ?? undefined, seedId, restores].filter((other) => other !== undefined)) {
      demand(earlier.get(before)?.namespace === namespace, `checkpoint ${id} follows one that is missing`);
    }
    const outerDepth = outer ? earlier.get(outer.checkpointId)?.graphPath.length : -1;
    demand(outerDepth === graphPath.length - 1, `checkpoint ${id} is in a step that is missing`);
    demand(executionOf(id).checkpointId === id, `checkpoint ${id} has another's execution`);
    demand(via === undefined || depthOf(via) === graphPath.length, `checkpoint ${id} comes from another graph`);
    if (checkpoint.basis !== undefined)
      demand(earlier.has(executionOf(checkpoint.basis).checkpointId), `checkpoint ${id} edits no earlier step`);
    if (checkpoint.changedSettings) {
      demand(parentId !== null, `checkpoint ${id} edits none`);
      const { settingsId } = executionOf(checkpoint.basis ?? parentId);
      demand(settingsId === undefined || earlier.has(settingsId), `checkpoint ${id} changes settings that are missing`);
    }
    checkValues(checkpoint.defaults, ...checkpoint.tasks.map(({ input }) => input));
    earlier.set(id, checkpoint);
  }
  for (const { id, checkpointId, tasks, inner = {}, settingsId } of thread.executions) {
    if (settingsId !== undefined) demand(checkpointOf(settingsId).changedSettings, `execution ${id} has no settings`);
    demand(rowOf(id).namespace === checkpointOf(checkpointId).namespace, `execution ${id} has another's row`);
    for (const { executionId } of Object.values(inner)) {
      demand(depthOf(executionId) === depthOf(id) + 1, `execution ${executionId} is not inside ${id}`);
    }
    for (const { input, interrupts, asked, update = [], calls = [], events, storeOperations } of tasks) {
      if (asked) checkpointOf(asked.checkpointId);
      checkValues(input, interrupts, asked?.interrupts, asked?.input, ...update.map(([, value]) => value));
      calls.forEach(callOf);
      for (const { data } of events?.entries ?? []) checkValues(data);
      for (const { options, value, before, result } of storeOperations?.entries ?? [])
        checkValues(options, value, before ?? undefined, result);
    }
    checkStarters(tasks);
  }
  byId(thread.turns, "turn", ({ id }) => id);
  for (const { id, input, shape, answers, abandons = [] } of thread.turns) {
    demand(beginsTurn(checkpointOf(id)), `turn ${id} begins at no input`);
    checkValues(input, shape);
    for (const { executionId } of answers) executionOf(executionId);
    for (const executionId of abandons) executionOf(executionId);
  }
  for (const { input, originalInput, output, parameters, request, executionId, stateWrites = [] } of thread.calls) {
    checkValues(...stateWrites.map(([, hash]) => hash));
    checkValues(input, originalInput, output, parameters, request?.messages, request?.resend?.options);
    if (executionId !== undefined) executionOf(executionId);
  }
  blobs.hashes().forEach(checkValue);

  const { headId, tip = [] } = thread.position;
  checkpointOf(headId);
  demand(
    tip.every((id, depth) => depthOf(id) === depth),
    "its position is in no step",
  );
}

function checkStarters(tasks: TaskRecord[]): void {
  const starters = new Map(tasks.map(({ id, callerId, handles }) => [id, callerId ?? handles]));
  for (const task of tasks) {
    const way = new Set<string>();
    for (let id: string | undefined = task.id; id !== undefined; id = starters.get(id)) {
      demand(!way.has(id), `task ${id} has started itself`);
      way.add(id);
    }
  }
}
