/** Tells the two kinds of launch apart. */
import type { ApplicationLaunch, Launch, LaunchRequest } from "../protocol/client/launch";
import { applicationErrors } from "./application/errors";

const ONLY_FOR_A_GRAPH = ["input", "threadId", "importFrom", "configurable", "context", "recursionLimit"] as const;

export function launchIn({ graph, command, stopOnEntry, ...rest }: LaunchRequest): Launch | ApplicationLaunch {
  if (graph !== undefined && !command) return { ...rest, graph, stopOnEntry: stopOnEntry ?? true };
  if (graph !== undefined || !command) throw applicationErrors.graphOrCommand();
  const misplaced = ONLY_FOR_A_GRAPH.find((name) => rest[name] != null);
  if (misplaced) throw applicationErrors.onlyForGraph(misplaced);
  return { ...rest, command, stopOnEntry: stopOnEntry ?? false };
}
