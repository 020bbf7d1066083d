/** Tells the client which tasks of a run start and end, what their models write, and how they get on. */
import { START } from "../../protocol/names";
import type { Report } from "../../protocol/runner/host-methods";
import type { TaskRecord } from "../../store/records";
import type { Values } from "../../store/values";
import type { DebuggerEvent, Emit } from "../events";
import { countOf } from "../inspect/activity";
import { taskOutline } from "../inspect/state";
import { eventText } from "../inspect/story/activity";
import { pathOf } from "../shapes";
import { dueTasks, isActive, type LiveTask, type Loop } from "./loop";

export class TaskNews {
  private readonly started = new WeakSet<TaskRecord>();

  constructor(
    private readonly tasks: Map<string, LiveTask>,
    private readonly emit: Emit,
    private readonly values: Values,
  ) {}

  isRunning(task: TaskRecord): boolean {
    const live = this.tasks.get(task.id);
    return task.status === "pending" && this.started.has(task) && !!live && isActive(live.loop);
  }

  /** Returns what says so. That may wait until later steps are written, so it has the tasks as they are now. */
  start(loop: Loop): () => void {
    const tasks = dueTasks(loop);
    for (const task of tasks) this.started.add(task);
    const outlines = tasks.filter(({ name }) => name !== START).map((task) => taskOutline(task, loop.graphPath, true));
    return () => outlines.forEach((body) => this.emit({ name: "langgraph/task", body }));
  }

  /** For an error handler, which may first wait at a stop. */
  begin({ loop, task }: LiveTask): () => void {
    this.started.add(task);
    const body = taskOutline(task, loop.graphPath, true);
    return () => this.emit({ name: "langgraph/task", body });
  }

  /** To be called as the report is recorded. It too returns what says so. */
  reported({ events }: Report): () => void {
    const news: DebuggerEvent[] = [];
    const newest = new Map(events.flatMap((event) => (event.kind === "custom" ? [[event.taskId, event]] : [])));
    for (const event of events) {
      const live = "taskId" in event && event.taskId ? this.tasks.get(event.taskId) : undefined;
      if (!live || live.task.name === START) continue;
      const { task, loop } = live;
      if (event.kind === "taskStarted" && task.handles) continue;
      if (event.kind === "taskStarted") this.started.add(task);
      if (event.kind === "taskStarted" || event.kind === "taskFinished") {
        news.push({ name: "langgraph/task", body: taskOutline(task, loop.graphPath, task.status === "pending") });
      } else if (event.kind === "token") {
        const { taskId, callId, text } = event;
        const body = { taskId, callId, text, node: task.name, path: pathOf(loop.graphPath, task.name) };
        news.push({ name: "langgraph/token", body });
      } else if (event === newest.get(task.id)) {
        const text = eventText(this.values.brief, task.events!.entries.at(-1)!);
        const body = { taskId: task.id, path: pathOf(loop.graphPath, task.name), text, count: countOf(task.events)! };
        news.push({ name: "langgraph/progress", body });
      }
    }
    return () => news.forEach((event) => this.emit(event));
  }
}
