/** What is pending at the stop that the status names, and never what was pending at the one before. */
import type { Status } from "../../src/protocol/client/status";
import type { Overview } from "../../src/protocol/client/views";
import { useRequest } from "../shared/use-request";

export function useStop(status: Status): Overview | undefined {
  // An input that the graph refuses fails on a thread that is still empty.
  const isStopped = status.phase !== "running";
  const { body, version } = useRequest("langgraph/overview", isStopped ? {} : undefined, status);
  const isCurrent = (version as Status | undefined)?.stopId === status.stopId;
  return isStopped && isCurrent && body?.checkpointId === (status.cursorId ?? null) ? body : undefined;
}
