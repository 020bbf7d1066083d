/** What a command has worked out to do. Making a plan may refuse. It may load new code, and changes nothing else. */
import { setTimeout as sleep } from "node:timers/promises";
import type { TurnSettings } from "../protocol/client/turns";
import { callErrors } from "./calls/errors";
import type { PlannedEdit } from "./edit/commit";
import { sessionErrors } from "./errors";
import type { Liveness } from "./liveness";
import type { PlannedRun } from "./run/planned-run";
import type { Mode } from "./run/stepper";
import { checkpointOf, checkResumable, type Scene } from "./scene";
import type { Settings } from "./settings";
import type { Stop } from "./stop";
import type { Runner } from "./targets/runner-connection";
import type { Target } from "./targets/target";

export type Plan = Action & {
  /** What is done beside the action's own writes, after them and before the thread's state changes. */
  commit?(): void | Promise<void>;
};

type Action =
  | { do: "nothing" }
  | { do: "move"; to: string | undefined; stop: Stop }
  | { do: "edit"; edit: PlannedEdit }
  /** Lets the run that is held at the cursor go on. */
  | { do: "release"; mode: Mode }
  | { do: "run"; run: PlannedRun }
  /** Says again where the thread stands, on new code. */
  | { do: "reload" }
  /** Forgets the run and the cursor, and stands where the thread's records say. */
  | { do: "reopen"; stop?: Stop }
  | { do: "close" };

/** What a plan is made from. */
export interface Planning {
  target: Target;
  settings: Settings;
  /** At the cursor, or at another checkpoint. */
  scene(checkpointId?: string): Scene;
  /** The same, once no other process can move the thread on. */
  claimedScene(checkpointId?: string): Scene;
  liveness(): Liveness;
  /** The command's sender had been told that the code on disk does not load. */
  knowsOfFailedLoad: boolean;
  tell(text: string): void;
}

export type Planner<Result = void> = (planning: Planning) => Planned<Result> | Promise<Planned<Result>>;
export type Planned<Result> = Plan & ([Result] extends [void] ? unknown : { result: Result });

/** For a change that LangGraph has to resume from. */
export function resumableScene(planning: Planning, checkpointId?: string): Scene {
  checkpointOf(planning.scene(checkpointId));
  const scene = planning.claimedScene(checkpointId);
  checkResumable(scene);
  return scene;
}

const SETTLE_MS = 10_000;
const SETTLE_POLL_MS = 20;

/** Before a held run is given up for one that goes on with its step, so that no node runs twice. */
export async function letBusyNodesEnd({ liveness, tell }: Planning): Promise<void> {
  const busy = (): string => liveness().busyNodes.join(", ");
  if (!busy()) return;
  tell(`Waiting for ${busy()}, still at work beside this stop.`);
  for (const since = performance.now(); busy() && performance.now() - since < SETTLE_MS;) await sleep(SETTLE_POLL_MS);
  if (busy()) tell(`Not ended after ${SETTLE_MS / 1000} s, and so started again by the next run: ${busy()}.`);
}

/** A runner with today's code, for a command that is not meant to end the held run's work. */
export async function freshRunnerBeside(planning: Planning, settings?: TurnSettings): Promise<Runner> {
  if (planning.target.needsLoad(settings)) {
    const { statelessNode, heldCall } = planning.liveness();
    if (heldCall) throw callErrors.keepsOldCode(heldCall.gate.name);
    if (statelessNode !== undefined) throw sessionErrors.keepsOldCode(statelessNode);
    await letBusyNodesEnd(planning);
  }
  return planning.target.freshRunner(settings);
}
