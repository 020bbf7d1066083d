/** The newest custom event of a task that is still running. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import type { Progress } from "../../src/protocol/client/activity";
import { nodeLabel, visible } from "../shared/format";
import { onEvent, running } from "../shared/session";

const MOST_TASKS = 20;

/** Oldest first. */
const newest = signal<Progress[]>([]);

onEvent(({ name, body }) => {
  const without = (id: string): Progress[] => newest.value.filter(({ taskId }) => taskId !== id);
  if (name === "langgraph/progress") newest.value = [...without(body.taskId), body].slice(-MOST_TASKS);
  else if (newest.value.length === 0) return;
  else if (name === "langgraph/task" && body.status !== "running") newest.value = without(body.id);
  else if (name === "langgraph/status" && !running.value) newest.value = [];
});

export function ProgressLine(): VNode | null {
  const progress = newest.value.at(-1);
  if (!progress || !running.value) return null;
  const text = `${nodeLabel(progress.path)}: ${visible(progress.text)}`;
  // A screen reader would otherwise read the status again several times a second.
  return (
    <span class="progress muted clip" aria-live="off" title={text}>
      {text}
    </span>
  );
}
