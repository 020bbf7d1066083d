/** Finds what goes well with the debugger's checkpointer, and would fail with the graph's own or with none. */
import { START } from "../../protocol/names";
import type { EventOf } from "../../protocol/runner/events";
import type { Gate } from "../../protocol/runner/host-methods";
import type { CheckpointRecord, Execution } from "../../store/records";
import type { Thread } from "../../store/thread";
import { pathText } from "../inspect/tree";
import { branchOf } from "../position";
import { nodeOf } from "../shapes";
import { taskIn } from "../task-index";
import { enclosingTasks, type LiveTask, type Loop } from "./loop";

type Found = CheckpointRecord["findings"][number];

/** What people call LangGraph's own channels. */
const NAMES: Record<string, string> = {
  [START]: "input",
  __end__: "result",
  __return__: "result",
  __previous__: "previous",
  __interrupt__: "interrupt",
  __resume__: "answer",
  __pregel_tasks: "Send",
};

const ADD_CHECKPOINTER =
  "The debugger has lent it one. Compile it with a checkpointer, unless LangGraph's server or a graph around it supplies that.";

export class Production {
  /** What the checkpoint that a loop has written gets once it has its record. */
  private readonly waiting = new WeakMap<Loop, Found[]>();
  /** The ids of the tasks that are interrupted too when their subgraph is, or a task that they have called. */
  private readonly passingOn = new Set<string>();

  /** `lacksCheckpointer`: the graph has none, and is not in a langgraph.json, whose server would give it one. */
  constructor(
    private readonly thread: Thread,
    private readonly lacksCheckpointer: boolean,
  ) {}

  noteRefusal(loop: Loop, { taskId, channel, path, type, reason }: EventOf<"refusal">): void {
    // Nothing is saved of a subgraph that is compiled with `checkpointer: false`.
    if (loop.stateless || enclosingTasks(loop).some((outer) => outer.loop.stateless)) return;
    const tasks = loop.execution?.tasks ?? [];
    const writer = taskId
      ? taskIn(tasks, taskId)
      : tasks.find(({ update }) => update?.some(([key]) => key === channel));
    const below = channel === "__interrupt__" && typeof path[0] === "number" ? path.slice(1) : path;
    const place = pathText([NAMES[channel] ?? channel, ...below]);
    const message =
      `The graph's own checkpointer cannot save ${place} (${type}): ${reason.replace(/\.$/, "")}. ` +
      "Without the debugger the run fails here, or its thread cannot be read again. Convert the value to plain data.";
    const found = { kind: "refused-value", key: channel, path: place, message, ...by(loop, writer?.name) } as const;
    if (taskId === undefined) this.waiting.set(loop, [...(this.waiting.get(loop) ?? []), found]);
    else if (writer) this.addToStep(loop, loop.execution!, found);
  }

  noteLoop({ outer }: Loop): void {
    if (outer) this.passingOn.add(outer.task.id);
  }

  noteInterrupt({ loop, execution, task }: LiveTask): void {
    if (task.callerId !== undefined) this.passingOn.add(task.callerId);
    if (!this.lacksCheckpointer || this.passingOn.has(task.id)) return;
    const message = `"${task.name}" calls interrupt(), but the graph has no checkpointer, so in production the question can never be answered. ${ADD_CHECKPOINTER}`;
    this.addToStep(loop, execution, { kind: "no-checkpointer", message, ...by(loop, task.name) });
  }

  /** For the checkpoint that the loop has reached. It takes over those of the step that made it. */
  findingsAt(loop: Loop, { halt, tasks }: Gate): Found[] {
    const { execution } = loop;
    const ofValues = this.waiting.get(loop) ?? [];
    this.waiting.delete(loop);
    // A write's path is within the update, and so says less than the state's.
    const own = (execution?.findings ?? []).filter(({ taskId }) => taskId === undefined);
    const ofStep = own.filter(({ key }) => !ofValues.some((other) => other.key === key));
    if (execution && own.length > 0) {
      const others = execution.findings!.filter((found) => !own.includes(found));
      execution.findings = others.length > 0 ? others : undefined;
      this.thread.touch(execution);
    }
    const found = [...ofValues, ...ofStep];
    if (this.lacksCheckpointer && (halt === "interruptBefore" || halt === "interruptAfter")) {
      const named = halt === "interruptBefore" ? tasks : (execution?.tasks ?? []);
      const node = named.find(({ name }) => nodeOf(loop.shape, name)?.[halt])?.name;
      const where = `${halt === "interruptBefore" ? "before" : "after"} ${node ? `"${node}"` : "a node"}`;
      const message = `The graph stops ${where}, but has no checkpointer, so in production it can never go on from there. ${ADD_CHECKPOINTER}`;
      found.push({ kind: "no-checkpointer", message, ...by(loop, node) });
    }
    return found.filter((finding) => this.isNew(loop, finding));
  }

  /** No checkpoint may follow for a while, so the step has it meanwhile. */
  private addToStep(loop: Loop, execution: Execution, found: Found): void {
    if (!this.isNew(loop, found) || execution.findings?.some((other) => areSame(other, found))) return;
    execution.findings = [...(execution.findings ?? []), found];
    this.thread.touch(execution);
  }

  private isNew({ checkpointId }: Loop, found: Found): boolean {
    if (checkpointId === undefined) return true;
    for (const { findings } of branchOf(this.thread, this.thread.checkpoint(checkpointId))) {
      if (findings.some((other) => areSame(other, found))) return false;
    }
    return true;
  }
}

function areSame(first: Found, second: Found): boolean {
  return first.kind === second.kind && (first.key ?? first.node) === (second.key ?? second.node);
}

function by({ shape }: Loop, node: string | undefined): Pick<Found, "node" | "source"> {
  return node === undefined || node === START ? {} : { node, source: nodeOf(shape, node)?.source };
}
