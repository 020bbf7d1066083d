/** Finds the model call that a request names, and where in the thread it was made. */
import type { CallChoice } from "../../protocol/client/tries";
import { grouped } from "../../protocol/grouped";
import type { CallRecord, Execution, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { callsOf } from "../inspect/calls";
import { pastPosition, wayBack, type Position } from "../position";
import { rewound } from "../run/rewinding";
import type { Scene } from "../scene";
import { taskIn } from "../task-index";
import { tryErrors } from "./errors";

export type ModelCall = CallRecord & Required<Pick<CallRecord, "request">>;

export interface Recorded {
  call: ModelCall;
  task: TaskRecord;
  /** At the start of its step, with the go at that step in which it was made. */
  position: Position;
}

export function recordedCall(scene: Scene, choice: CallChoice): Recorded {
  const { thread } = scene;
  const id = choice.callId ?? chosenIn(scene, choice.index).id;
  const call = thread.calls.get(id);
  for (const level of call?.callKind === "model" ? wayBack(thread, rewound(thread, scene.position)) : []) {
    const task = level.execution?.tasks.find(({ calls }) => calls?.includes(id));
    if (!task) continue;
    if (!call!.request) throw tryErrors.notResendable(call!.name);
    const position = rewound(thread, pastPosition(thread, level.checkpoint)).with(-1, level);
    return { call: call as ModelCall, task, position };
  }
  throw tryErrors.notOnBranch(id);
}

/** A step that has failed has made no checkpoint, so its calls count where the last step has no model's. */
function chosenIn({ thread, position }: Scene, index: number | undefined): CallRecord {
  const level = position.at(-1);
  const [last = [], pending = []] = [level?.checkpoint.via, level?.execution?.id].map((id) =>
    id === undefined ? [] : callsOf(thread, thread.execution(id)),
  );
  if (index === undefined) {
    const first = [...last, ...pending].find(({ callKind }) => callKind === "model");
    if (!first) throw tryErrors.noModelCall();
    return first;
  }
  const calls = last.length > 0 ? last : pending;
  const call = calls[index];
  if (!call) throw tryErrors.noSuchIndex(index, calls.length);
  if (call.callKind !== "model") throw tryErrors.isTool(index, call.name);
  return call;
}

/** In the graph at that depth: the task in which the call was made, and each task that led to it, up to the node's own. */
export function callersAt({ task, position }: Recorded, depth: number): TaskRecord[] {
  const { tasks } = position[depth]!.execution!;
  const callers: TaskRecord[] = [];
  let id: string | undefined = position[depth + 1]?.checkpoint.outer!.taskId ?? task.id;
  for (; id !== undefined; id = callers.at(-1)!.callerId) callers.push(taskIn(tasks, id)!);
  return callers;
}

/**
 * A task makes its calls again after each question. The go in which it first got as far as this one has only the
 * answers that come before the call, and none that was given to its reply.
 */
export function firstGoOf(thread: Thread, { call, task, position }: Recorded): Execution {
  const made = (task.calls ?? []).flatMap((id) => thread.calls.get(id) ?? []).filter(({ request }) => request);
  const byRun = grouped(made, ({ request }) => request!.run);
  const place = byRun.get(call.request.run)!.indexOf(call);
  const id = [...byRun.values()].find((calls) => calls[place])![place]!.executionId;
  return id === undefined ? position.at(-1)!.execution! : thread.execution(id);
}
