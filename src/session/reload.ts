/** Reload: at the user's wish, or after a save. */
import type { RequestArguments } from "../protocol/client/requests";
import { letBusyNodesEnd, type Planner } from "./plan";
import type { ThreadSession } from "./thread-session";

/** With `ifChanged`, a run goes on, and `announce` says that its code is old. */
export function reloading(
  { ifChanged, allowCalls }: RequestArguments<"langgraph/reload">,
  focus: ThreadSession,
  announce: () => void,
): Planner<boolean> {
  return async (planning) => {
    const { target } = planning;
    const before = target.code.is;
    const isUnasked = ifChanged && !allowCalls;
    if (ifChanged && !(target.needsLoad() && isAtRest(focus) && !(isUnasked && target.loadMakesCalls))) {
      if (target.code.is !== before) announce();
      return { do: "nothing", result: false };
    }
    await letBusyNodesEnd(planning);
    if (!isUnasked) await target.load(undefined, allowCalls);
    else if (!(await target.loadUnasked())) return { do: "nothing", result: false };
    return { do: "reload", result: true };
  };
}

/** No run is under way, and a reload would lose none of a held run's work. */
function isAtRest({ stop, liveness }: ThreadSession): boolean {
  const { statelessNode, busyNodes, heldCall } = liveness;
  return stop !== undefined && statelessNode === undefined && busyNodes.length === 0 && !heldCall;
}
