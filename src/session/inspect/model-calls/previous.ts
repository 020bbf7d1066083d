/** Finds a model call on a branch, and the one before it by the same agent. */
import { isDeepStrictEqual } from "node:util";
import type { CallRecord, CheckpointRecord, TaskRecord } from "../../../store/records";
import { wayBack } from "../../position";
import { rewound } from "../../run/rewinding";
import type { Scene } from "../../scene";
import { pathOf } from "../../shapes";
import { promptOf, type Prompt } from "./prompt";

export interface PlacedCall {
  call: CallRecord;
  task: TaskRecord;
  /** Where its step began. */
  checkpoint: CheckpointRecord;
}

/** How many of a node's earlier calls are read in search of one by the same agent. */
const NEAREST = 50;

/** The model calls that led to a position, newest first. */
export function* callsBack({ thread, position }: Pick<Scene, "thread" | "position">): Generator<PlacedCall> {
  for (const { checkpoint, execution } of wayBack(thread, rewound(thread, position))) {
    for (const task of execution?.tasks.toReversed() ?? []) {
      for (const call of task.calls?.toReversed().map((id) => thread.calls.get(id)) ?? [])
        if (call?.callKind === "model") yield { call, task, checkpoint };
    }
  }
}

/** `earlier` goes on from the call, newest first. */
export function previousCall(
  { thread, shapes }: Scene,
  now: PlacedCall,
  prompt: Prompt,
  earlier: Iterable<PlacedCall>,
): PlacedCall | undefined {
  const candidates: PlacedCall[] = [];
  for (const other of earlier) {
    const isSameCaller = pathOf(other.call.path) === pathOf(now.call.path) && other.call.agent === now.call.agent;
    if (isSameCaller && candidates.push(other) === NEAREST) break;
  }
  const promptAt = ({ call }: PlacedCall): Prompt => promptOf(thread.values, call);
  // A node may also ask for a summary or a choice of tools, in a call that has neither its prompt nor its tools.
  const isAlike = (other: PlacedCall): boolean => hasSameRole(prompt, promptAt(other));
  const own = candidates.filter(({ task }) => task === now.task);
  const others = candidates.filter(({ task }) => task !== now.task);
  // A function or a tool may call several graphs, and those without a name differ only in their prompts.
  const mayBeAnother =
    now.call.agent === undefined &&
    others[0]?.checkpoint.namespace !== now.checkpoint.namespace &&
    !shapes.declared(now.checkpoint.graphPath);
  const nearest = (mayBeAnother && others.find((other) => promptAt(other).system === prompt.system)) || others[0];
  const ofNearestTask = others.filter(({ task }) => task === nearest?.task);
  return own.find(isAlike) ?? ofNearestTask.find(isAlike) ?? nearest ?? own[0];
}

function hasSameRole(first: Prompt, second: Prompt): boolean {
  const [names, otherNames] = [first, second].map(({ tools }) => tools.map(({ name }) => name));
  const [hasSameTools, hasSameSystem] = [isDeepStrictEqual(names, otherNames), first.system === second.system];
  return (hasSameSystem && (hasSameTools || first.system !== "")) || (hasSameTools && names!.length > 0);
}
