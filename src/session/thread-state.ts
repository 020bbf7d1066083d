/** Where an open thread stands, as one value, and what follows from that. */
import type { MadeAt } from "../protocol/client/requests";
import type { Thread } from "../store/thread";
import { sessionErrors } from "./errors";
import type { Run } from "./run/run";
import type { MadeStop } from "./stop";

export interface Standing {
  /** Nothing on a thread with no checkpoint. */
  cursor: string | undefined;
  stop: MadeStop;
}

export type ThreadState =
  | ({ is: "resting" } & Standing)
  /** The run waits at the gate of the checkpoint `at`. The cursor may look elsewhere meanwhile. */
  | ({ is: "held"; run: Run; at: string } & Standing)
  | { is: "running"; run: Run; from: string | undefined }
  | { is: "closed" };

export function runIn(state: ThreadState): Run | undefined {
  return "run" in state ? state.run : undefined;
}

export function stopIn(state: ThreadState): MadeStop | undefined {
  return "stop" in state ? state.stop : undefined;
}

/** Another process may have begun the thread, or deleted it. */
export function cursorIn(state: ThreadState, thread: Thread): string | undefined {
  const id =
    state.is === "running" ? (state.run.reachedId ?? state.from) : "cursor" in state ? state.cursor : undefined;
  return thread.checkpoints.has(id ?? "") ? id : thread.position.headId;
}

/** A command is refused unless the thread stands where the command was made. */
export function checkPlace(state: ThreadState, thread: Thread, madeAt: MadeAt | "anywhere"): void {
  if (state.is === "closed") throw sessionErrors.closed();
  if (madeAt === "anywhere") return;
  const [stop, cursor] = [stopIn(state), cursorIn(state, thread)];
  const { stopId = stop?.id, checkpointId = cursor } = madeAt;
  if (stopId !== stop?.id || checkpointId !== cursor) throw sessionErrors.movedOn();
  if (state.is === "running") throw sessionErrors.running();
}
