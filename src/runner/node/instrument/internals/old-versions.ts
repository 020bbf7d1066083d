/** Makes up for faults of LangGraph 0.4 that only the debugger's way of calling a graph would meet. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { Loop, StepRunner } from "./types";

const RESUME = "__resume__";

/** `withConfig` loses `triggerToNodes`, without which a deferred node runs too early. */
export function copyOf<Graph extends { withConfig(config: RunnableConfig): unknown }>(
  graph: Graph,
  config: RunnableConfig,
): Graph {
  return Object.assign(graph.withConfig(config) as Graph, { triggerToNodes: Reflect.get(graph, "triggerToNodes") });
}

/** Early releases give the map of answers by id to the next interrupt too, and forget an answer that came from it. */
export function mendAnswersById(loop: Loop, runner: StepRunner): void {
  const putWrites = loop.putWrites.bind(loop);
  loop.putWrites = (taskId, writes) => {
    const answers = loop.config.configurable?.__pregel_resume_map;
    if (!answers || writes.length !== 1 || writes[0]![1] !== answers) putWrites(taskId, writes);
  };

  const commit = runner._commit.bind(runner);
  runner._commit = (task, error) => {
    const given = task.config?.configurable?.__pregel_scratchpad?.resume ?? [];
    const isForgotten = given.length > 0 && !task.writes.some(([channel]) => channel === RESUME);
    if (isForgotten && !error && task.writes.length === 0) task.writes.push(["__no_writes__", null]);
    if (isForgotten) task.writes.push([RESUME, given]);
    commit(task, error);
  };
}
