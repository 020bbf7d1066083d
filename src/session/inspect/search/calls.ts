/** The calls that were made with a text, and the store operations, events, errors and questions that have it. */
import { itemName } from "../../../protocol/client/activity";
import type { GraphError } from "../../../protocol/graph";
import type { Hash } from "../../../protocol/values";
import type { CallRecord, CheckpointRecord, Execution, TaskRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import { isListNode } from "../../../values/forms";
import { grouped } from "../../../protocol/grouped";
import { itemsBetween } from "../../../values/list-ends";
import { messageType } from "../../conversation";
import { isFinished } from "../../position";
import { writesTo } from "../story/authors";
import type { Finder, Found } from "../../../store/finder";
import { nodeAt, type Hits, type Sighting } from "./hits";

/** System messages lead a prompt. */
const LEADING_MESSAGES = 4;

export class CallSearch {
  /** The texts that a model has been sent or has written, and the blobs that they came from. */
  private readonly exchanged = new Set<string>();
  private readonly seen = new Set<Hash>();
  private readonly visitedCalls = new Set<string>();

  constructor(
    private readonly thread: Thread,
    private readonly finder: Finder,
    private readonly matches: Hits,
  ) {}

  /** `record` is the checkpoint that the go made, or else the one at which it is pending. */
  visit(execution: Execution, record: CheckpointRecord, stateHasIt: boolean): void {
    const subgraphs = grouped(Object.values(execution.inner ?? {}), ({ taskId }) => taskId);
    for (const task of execution.tasks) {
      const inner = (subgraphs.get(task.id) ?? []).flatMap(
        ({ executionId }) => this.thread.execution(executionId).tasks,
      );
      const sightings = [
        ...this.inCalls(task),
        ...this.inActivity(task),
        ...(inner.some((other) => this.inErrors(other).length > 0) ? [] : this.inErrors(task)),
        ...(stateHasIt || inner.some(({ interrupts }) => this.finder.first(interrupts)) ? [] : this.inQuestions(task)),
        ...(stateHasIt || record.via === execution.id || inner.length > 0 ? [] : this.inUnsavedWrites(task)),
      ];
      if (sightings[0]) this.matches.add(record.id, nodeAt(record, task), sightings[0]);
    }
    // Such as the recursion limit, or a reducer's.
    const [failure] = execution.tasks.some(({ status }) => status === "failed") ? [] : this.inError(execution.error);
    if (failure) this.matches.add(record.id, nodeAt(record, execution.tasks[0]), failure);
  }

  private inCalls(task: TaskRecord): Sighting[] {
    const sightings = (task.calls ?? []).flatMap((id) => {
      const call = this.visitedCalls.has(id) ? undefined : this.thread.calls.get(id);
      this.visitedCalls.add(id);
      return call ? this.inCall(call) : [];
    });
    if (!task.dynamic || task.handles) return sightings;
    const [returned] = writesTo("__return__", task);
    return [
      ...at(`call of ${task.name}`, this.finder.first(task.input)),
      ...at(`result of ${task.name}`, this.finder.first(returned)),
      ...sightings,
    ];
  }

  private inActivity({ storeOperations, events }: TaskRecord): Sighting[] {
    const { finder } = this;
    const named = (text = ""): Found | undefined => (finder.has(text) ? { path: [], text } : undefined);
    return [
      ...(storeOperations?.entries ?? []).flatMap((entry) =>
        at(
          `store ${entry.operation}`,
          finder.first(entry.value) ?? finder.first(entry.options) ?? named(itemName(entry)),
        ),
      ),
      ...(events?.entries ?? []).flatMap(({ name, data }) => at("event", finder.first(data) ?? named(name))),
    ];
  }

  private inCall({ callKind, name, input, output, error }: CallRecord): Sighting[] {
    const { finder } = this;
    if (callKind === "tool") {
      const named = finder.has(name) ? { path: [], text: name } : undefined;
      return [
        ...at(`call of ${name}`, finder.first(input) ?? named),
        ...at(`result of ${name}`, finder.first(output)),
        ...this.inError(error),
      ];
    }
    const sent = this.newsIn(input) ?? this.inOwnWords(input);
    if (output !== undefined) this.newsIn(output);
    return [...at(`reply of ${name}`, finder.first(output)), ...at(`prompt of ${name}`, sent), ...this.inError(error)];
  }

  /** Every later call sends a conversation again, and only the first is of interest. */
  private newsIn(hash: Hash): Found | undefined {
    const news = this.finder.unseen(hash, this.seen).filter(({ text }) => !this.exchanged.has(text));
    for (const { text } of news) this.exchanged.add(text);
    return news[0];
  }

  /** A prompt's system messages and its last message are what this call is about. */
  private inOwnWords(input: Hash): Found | undefined {
    const { finder } = this;
    const { values } = this.thread;
    const prompt = finder.first(input) && values.read(input);
    if (!isListNode(prompt)) return finder.first(input);
    const leading = itemsBetween(prompt, values.read, 0, LEADING_MESSAGES);
    const system = leading.find((item) => finder.first(item) && messageType(values.read(item)) === "system");
    return finder.first(system ?? itemsBetween(prompt, values.read, prompt.length - 1)[0]);
  }

  private inErrors({ error, earlierErrors = [], status }: TaskRecord): Sighting[] {
    return status === "cancelled" ? [] : [error, ...earlierErrors].flatMap((thrown) => this.inError(thrown));
  }

  private inError(error: GraphError | undefined): Sighting[] {
    const text = error && `${error.name}: ${error.message}`;
    return text && this.finder.has(text) ? [{ text, place: "error" }] : [];
  }

  private inQuestions({ interrupts }: TaskRecord): Sighting[] {
    const found = interrupts === undefined ? [] : this.finder.unseen(interrupts, new Set());
    return at(
      "question",
      found.find(({ path }) => path.includes("value")),
    );
  }

  /** Of a task that finished beside one that did not. */
  private inUnsavedWrites(task: TaskRecord): Sighting[] {
    return isFinished(task) ? (task.update ?? []).flatMap(([key, hash]) => at(key, this.finder.first(hash))) : [];
  }
}

function at(place: string, found: Found | undefined): Sighting[] {
  return found ? [{ text: found.text, place }] : [];
}
