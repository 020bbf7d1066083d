/** Checks that a thread file's parts fit together: every id and hash leads somewhere, and nothing goes in a circle. */
import * as z from "zod";
import { MAX_VALUE_DEPTH } from "../../protocol/limits";
import { hash, jsonObject, type Blobs, type Hash, type Pieces, type Value } from "../../protocol/values";
import { hashOf } from "../../values/blobs";
import { isListNode, isTagged } from "../../values/forms";
import { isPieces } from "../../values/pieces";
import type { CheckpointRecord, TaskRecord } from "../records";
import { beginsTurn } from "../turns";
import type { ThreadContent } from "./file-schema";

/** A level of a value is up to three of JSON: a tag, its list and a pair in that. */
const MAX_JSON_DEPTH = 4 * MAX_VALUE_DEPTH;

const listNode = z.object({ length: z.int().min(0), height: z.int().min(0), refs: z.array(hash) });
const pieces = z.object({
  type: z.enum(["text", "list", "object"]),
  size: z.number().min(0),
  height: z.int().min(0),
  refs: z.array(hash).min(1),
});
const tagged = z.object({ fields: jsonObject.optional(), label: z.string().optional() });

function demand(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new Error(problem);
}

function byId<Item>(items: Item[], kind: string, idOf: (item: Item) => string): (id: string) => Item {
  const index = new Map(items.map((item) => [idOf(item), item]));
  demand(index.size === items.length, `two ${kind}s have one id`);
  return (id) => {
    demand(index.has(id), `${kind} ${id} is missing`);
    return index.get(id)!;
  };
}

export function checkReferences(thread: ThreadContent): void {
  const checkValue = valueChecker(thread.blobs);
  const checkValues = (...hashes: (Hash | undefined)[]): void => {
    for (const each of hashes) if (each !== undefined) checkValue(each);
  };
  const checkpointOf = byId(thread.checkpoints, "checkpoint", ({ id }) => id);
  const executionOf = byId(thread.executions, "execution", ({ id }) => id);
  const callOf = byId(thread.calls, "call", ({ id }) => id);
  const rowOf = byId(thread.rows, "row", ({ checkpoint }) => checkpoint.id);
  const depthOf = (executionId: string): number => checkpointOf(executionOf(executionId).checkpointId).graphPath.length;

  const earlier = new Map<string, CheckpointRecord>();
  for (const checkpoint of thread.checkpoints) {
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
    checkValues(checkpoint.defaults, ...Object.values(checkpoint.state), ...checkpoint.tasks.map(({ input }) => input));
    earlier.set(id, checkpoint);
  }
  for (const { id, checkpointId, tasks, inner = {}, settingsId } of thread.executions) {
    if (settingsId !== undefined) demand(checkpointOf(settingsId).changedSettings, `execution ${id} has no settings`);
    demand(rowOf(id).namespace === checkpointOf(checkpointId).namespace, `execution ${id} has another's row`);
    for (const { executionId } of Object.values(inner)) {
      demand(depthOf(executionId) === depthOf(id) + 1, `execution ${executionId} is not inside ${id}`);
    }
    for (const { input, interrupts, asked, update = [], calls = [] } of tasks) {
      if (asked) checkpointOf(asked.checkpointId);
      checkValues(input, interrupts, asked?.interrupts, asked?.input, ...update.map(([, value]) => value));
      calls.forEach(callOf);
    }
    checkStarters(tasks);
  }
  byId(thread.turns, "turn", ({ id }) => id);
  for (const { id, input, shape, answers } of thread.turns) {
    demand(beginsTurn(checkpointOf(id)), `turn ${id} begins at no input`);
    checkValues(input, shape);
    for (const { executionId } of answers) executionOf(executionId);
  }
  for (const { input, output, parameters, request, executionId } of thread.calls) {
    checkValues(input, output, parameters, request?.messages);
    if (executionId !== undefined) executionOf(executionId);
  }
  for (const { checkpoint, pendingWrites } of thread.rows) {
    checkValues(...Object.values(checkpoint.channel_values));
    for (const [, , value] of pendingWrites) checkValue(value);
  }
  for (const each of Object.keys(thread.blobs)) checkValue(each);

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

interface Checked {
  value: Value;
  depth: number;
}

/** Each blob is checked once. As its hash is of its text, none can hold itself. */
function valueChecker(blobs: Blobs): (hash: Hash) => Checked {
  const checked = new Map<Hash, Checked>();

  function checkBlob(blob: Hash): Checked {
    if (!checked.has(blob)) {
      demand(Object.hasOwn(blobs, blob), `value ${blob} is missing`);
      demand(hashOf(blobs[blob]!) === blob, `value ${blob} was changed`);
      const value = JSON.parse(blobs[blob]!) as Value;
      const depth = depthOf(value);
      demand(depth <= MAX_JSON_DEPTH, `value ${blob} is nested too deeply`);
      checked.set(blob, { value, depth });
    }
    return checked.get(blob)!;
  }

  function depthOf(value: Value): number {
    if (typeof value !== "object" || value === null) return 0;
    if (isPieces(value)) return depthOfPieces(value);
    demand(!isTagged(value) || tagged.safeParse(value).success, "a value has a broken tag");
    if (!isListNode(value)) return below((Object.values(value) as Value[]).map(depthOf));

    demand(listNode.safeParse(value).success, "a list is broken");
    const members = value.refs.map(checkBlob);
    const lengthOf = ({ value: member }: Checked): number =>
      value.height === 0 ? 1 : isListNode(member) && member.height === value.height - 1 ? member.length : NaN;
    demand(members.reduce((sum, member) => sum + lengthOf(member), 0) === value.length, "a list has a wrong length");
    return below(members.map(({ depth }) => depth));
  }

  /** They are no level of the value. */
  function depthOfPieces(node: Pieces): number {
    demand(pieces.safeParse(node).success, "a value's pieces are broken");
    const members = node.refs.map(checkBlob);
    const fits = ({ value }: Checked): boolean =>
      isPieces(value)
        ? value.type === node.type && value.height === node.height - 1
        : node.height === 0 &&
          value !== null &&
          typeof value === (node.type === "text" ? "string" : "object") &&
          Array.isArray(value) === (node.type === "list");
    demand(members.every(fits), "a value's pieces do not fit together");
    return below(members.map(({ depth }) => depth)) - 1;
  }

  return checkBlob;
}

function below(depths: number[]): number {
  return 1 + depths.reduce((deepest, depth) => Math.max(deepest, depth), 0);
}
