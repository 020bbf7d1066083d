/** The turn that a launch's own `input` begins, and Restart, which begins it again. */
import type { Launch } from "../protocol/client/launch";
import type { TurnSettings } from "../protocol/client/turns";
import type { CheckpointRecord } from "../store/records";
import { checkedInput } from "./input";
import type { Planner } from "./plan";
import { newTurn, resume } from "./run/plans";
import { turnAt, type Scene } from "./scene";
import type { SettingsRecord } from "./turn-settings/in-force";

export class LaunchedTurn {
  /** Where the input went in. */
  private start?: { threadId: string; base?: CheckpointRecord };

  constructor(public launch: Launch) {}

  /** With no input, the thread stands where it was left. */
  readonly begin: Planner = (planning) =>
    this.launch.input == null ? { do: "reopen" } : this.turnOf(this.launch, true)(planning);

  /** Loads the code, and runs the input on a branch from where it went in before. With none, the cursor's turn's own. */
  restart(changed: Launch | undefined): Planner {
    return async (planning) => {
      const { target, settings } = planning;
      const launch = changed ? relaunched(this.launch, changed) : this.launch;
      if (launch.input != null) checkedInput(target.description.shape, launch.input);
      await target.load(launch, changed?.allowCallsAtLoad);
      const planner = launch.input == null ? turnAgain(launch) : this.turnOf(launch, changed !== undefined);
      const commit = (): void => {
        this.launch = launch;
        if (changed) settings.relaunch(launch);
      };
      return {
        ...(await planner({ ...planning, settings: changed ? settings.asIfRelaunched(launch) : settings })),
        commit,
      };
    };
  }

  private turnOf(launch: Launch, hasOwnSettings: boolean): Planner {
    const { input = null, stopOnEntry, noDebug, recursionLimit, configurable, context } = launch;
    const baseOf = ({ thread, position }: Scene): CheckpointRecord | undefined => {
      if (this.start?.threadId !== thread.id) this.start = { threadId: thread.id, base: position[0]?.checkpoint };
      return this.start.base;
    };
    return (planning) => {
      const settingsAfter = (turn?: SettingsRecord): TurnSettings => {
        if (hasOwnSettings && !turn?.isOfServer) return { recursionLimit, configurable, context };
        return planning.settings.forTurnAfter(turn, hasOwnSettings ? { configurable, context } : {});
      };
      return newTurn(input, stopOnEntry && !noDebug, settingsAfter, baseOf)(planning);
    };
  }
}

function turnAgain({ stopOnEntry }: Launch): Planner {
  return (planning) => {
    const turn = turnAt(planning.scene());
    return turn ? resume(planning, stopOnEntry ? "entry" : "continue", { checkpointId: turn.id }) : { do: "reopen" };
  };
}

/** The graph, the thread and the store are the session's for life. */
function relaunched(launch: Launch, changed: Launch): Launch {
  const { input, stopOnEntry, env, envFile, recursionLimit, configurable, context, streamTokens } = changed;
  return { ...launch, input, stopOnEntry, env, envFile, recursionLimit, configurable, context, streamTokens };
}
