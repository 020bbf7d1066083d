/** The steps at which a text came into a graph's state, and those at which it left. */
import { START } from "../../../protocol/names";
import type { CheckpointRecord, Execution, TaskRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import { grouped } from "../../../protocol/grouped";
import { pathOf } from "../../shapes";
import { taskIn } from "../../task-index";
import { writesTo } from "../story/authors";
import { pathText } from "../tree";
import type { Finder } from "../../../store/finder";
import { nodeAt, type Hits, type Sighting } from "./hits";

const MESSAGE_PART = /^(content|tool_calls|invalid_tool_calls|artifact|reasoning_content)$/;

export class WriteSearch {
  /** The calls of subgraphs in which a node wrote the text, lost it, or took it out of one key. */
  private readonly gainedIn = new Set<string>();
  private readonly lostIn = new Set<string>();
  private readonly removedIn = new Set<string>();

  /** `inInputs` leaves out the names of members, which at the top of an input are the state's keys. */
  constructor(
    private readonly thread: Thread,
    private readonly inState: Finder,
    private readonly inInputs: Finder,
    private readonly matches: Hits,
    private readonly lost: Hits,
    private readonly removed: Hits,
  ) {}

  holder({ state }: CheckpointRecord, keys = Object.keys(state)): Holder | undefined {
    for (const key of keys) {
      const found = this.inState.first(state[key]);
      if (!found) continue;
      const end = found.path.findIndex(
        (part, at) => MESSAGE_PART.test(String(part)) && typeof found.path[at - 1] === "number",
      );
      return { key, text: found.text, place: pathText([key, ...(end < 0 ? found.path : found.path.slice(0, end))]) };
    }
    return undefined;
  }

  /** Oldest first, so a subgraph's steps come before the step that ran it. */
  visit(record: CheckpointRecord): void {
    const { thread } = this;
    const via = record.via === undefined ? undefined : thread.execution(record.via);
    const parent = record.parentId === null ? undefined : thread.checkpoint(record.parentId);
    const had = parent && this.holder(parent);
    const has = this.holder(record);
    const subgraphs = grouped(Object.entries(via?.inner ?? {}), ([, { taskId }]) => taskId);
    const callsOf = (task: TaskRecord): SubgraphCall[] =>
      (subgraphs.get(task.id) ?? []).map(([namespace, { executionId }]) => ({
        namespace,
        end: this.holder(thread.checkpoint(thread.execution(executionId).checkpointId)),
      }));
    if (has && !had) this.noteGain(record, via, has, callsOf);
    if (had && !has) this.noteLoss(record, via, had, callsOf);
    if (had && has) this.noteRemoval(record, parent, via, callsOf);
    if (has) return;
    for (const task of had ? [] : (via?.tasks ?? [])) {
      const { end } = callsOf(task).find(({ namespace, end }) => end && this.gainedIn.has(namespace)) ?? {};
      if (end) this.lost.add(record.id, nodeAt(record, task), { ...end, place: `${end.place} of the subgraph` });
    }
    if (record.source === "input") this.noteInput(record);
    this.noteSends(record, via);
  }

  private noteGain(record: CheckpointRecord, via: Execution | undefined, has: Sighting, callsOf: CallsOf): void {
    const tasks = via?.tasks ?? [];
    if (record.outer && (record.source === "input" || tasks.some(({ name }) => name === START))) {
      return this.noteHandedIn(record, has);
    }
    this.gainedIn.add(record.namespace);
    const wrote = (task: TaskRecord): string | undefined =>
      task.update?.map(([, hash]) => this.inState.first(hash)?.text).find((text) => text !== undefined);
    const writers = tasks.filter((task) => wrote(task) !== undefined);
    // An entrypoint hands on what its tasks returned, and they are among the calls.
    if (writers.some(({ dynamic, handles }) => dynamic && !handles)) return;
    for (const task of writers.length > 0 ? writers : suspectsIn(via)) {
      if (task && callsOf(task).some(({ end }) => end)) continue;
      this.matches.add(record.id, nodeAt(record, task), { ...has, text: (task && wrote(task)) ?? has.text });
    }
  }

  /** It is the calling node's own work, unless that had it from its state or its `Send`. */
  private noteHandedIn(record: CheckpointRecord, sighting: Sighting): void {
    const outer = this.thread.checkpoint(record.outer!.checkpointId);
    const caller = taskIn(outer.tasks, record.outer!.taskId);
    if (this.holder(outer) || this.inInputs.first(caller?.input)) return;
    this.matches.add(record.id, pathOf(record.graphPath), { ...sighting, place: "input of the subgraph" });
  }

  private noteRemoval(
    record: CheckpointRecord,
    parent: CheckpointRecord,
    via: Execution | undefined,
    callsOf: CallsOf,
  ): void {
    const without = Object.keys(parent.state).filter((key) => !this.inState.first(record.state[key]));
    const had = this.holder(parent, without);
    if (!had) return;
    this.removedIn.add(record.namespace);
    const writers = (via?.tasks ?? []).filter((task) => writesTo(had.key, task).length > 0);
    // A channel may empty itself, which is no node's doing.
    for (const task of record.source === "update" ? [undefined] : writers) {
      const isInside = ({ namespace }: SubgraphCall): boolean =>
        this.removedIn.has(namespace) || this.lostIn.has(namespace);
      if (!task || !callsOf(task).some(isInside)) this.removed.add(record.id, nodeAt(record, task), had);
    }
  }

  private noteLoss(record: CheckpointRecord, via: Execution | undefined, had: Holder, callsOf: CallsOf): void {
    this.lostIn.add(record.namespace);
    const writers = (via?.tasks ?? []).filter((task) => writesTo(had.key, task).length > 0);
    for (const task of writers.length > 0 ? writers : suspectsIn(via)) {
      if (task && callsOf(task).some(({ namespace, end }) => !end && this.lostIn.has(namespace))) continue;
      this.lost.add(record.id, nodeAt(record, task), had);
    }
  }

  /** An input that the next step puts into the state is found there. An entrypoint's never is. */
  private noteInput(record: CheckpointRecord): void {
    const { thread } = this;
    const [first] = thread.executionsOf(record.id).flatMap(({ tasks }) => tasks);
    if (first?.name === START && first.update?.some(([, hash]) => this.inState.first(hash))) return;
    const found = this.inInputs.first(
      record.outer ? thread.channelsOf(record)[START] : thread.turns.get(record.id)?.input,
    );
    if (found && record.outer) this.noteHandedIn(record, { text: found.text, place: "input" });
    else if (found) this.matches.add(record.id, null, { text: found.text, place: "input" });
  }

  private noteSends(record: CheckpointRecord, via: Execution | undefined): void {
    const before = via || record.parentId === null ? [] : this.thread.checkpoint(record.parentId).tasks;
    if (before.some(({ input }) => this.inInputs.first(input))) return;
    for (const { name, input } of record.tasks) {
      const found = this.inInputs.first(input);
      if (!found) continue;
      const sender = via?.tasks.find(({ targets }) => targets?.includes(name));
      this.matches.add(record.id, nodeAt(record, sender), { text: found.text, place: `input of ${name}` });
    }
  }
}

type Holder = Sighting & { key: string };

interface SubgraphCall {
  namespace: string;
  /** Where its last state has the text. */
  end: Sighting | undefined;
}

type CallsOf = (task: TaskRecord) => SubgraphCall[];

/** With no write to go by: a node changed the state in place, a reducer made the text, or it is an edit. */
function suspectsIn(via: Execution | undefined): (TaskRecord | undefined)[] {
  const tasks = via?.tasks.filter(({ dynamic }) => !dynamic) ?? [];
  const mutators = tasks.filter(({ id }) => via?.mutations?.some(({ taskIds }) => taskIds[0] === id));
  return [mutators, tasks].find((suspects) => suspects.length > 0) ?? [undefined];
}
