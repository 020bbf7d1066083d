/** What a command has worked out to do. Making a plan may refuse, and changes nothing. */
import type { PlannedEdit } from "./edit/commit";
import type { PlannedRun } from "./run/planned-run";
import type { Mode } from "./run/stepper";
import { checkpointOf, checkResumable, type Scene } from "./scene";
import type { Settings } from "./settings";
import type { Stop } from "./stop";
import type { Target } from "./targets/target";

export type Plan =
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
  /** A live run waits at the cursor. */
  isHeld(): boolean;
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
