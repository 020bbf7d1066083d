/** Makes the transcript of a thread, and of one step of it. It runs no user code. */
import { isDeepStrictEqual } from "node:util";
import { START } from "../../protocol/names";
import type { Fields } from "../../protocol/values";
import type { CheckpointRecord, Execution } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isAbsent } from "../../values/forms";
import { mapTexts } from "../credentials/leaves";
import { awaitsApproval, branchOf, hasSubgraphs, innerByTask, isFinished, positionIn, wayInside } from "../position";
import type { Portable } from "./portable";
import { failureOf, taskOf } from "./transcribe-task";
import type { Edit, Pending, Step, Transcript, Turn } from "./transcript";

/** A checkpoint that a run wrote, and the edits that were made of it. */
type Chain = CheckpointRecord[];

const takesInput = ({ source, tasks }: CheckpointRecord): boolean =>
  source === "input" && tasks.some(({ triggers }) => triggers.includes(START));
const isEdit = (record: CheckpointRecord): boolean =>
  record.via === undefined &&
  record.parentId !== null &&
  !takesInput(record) &&
  !(record.outer && record.source === "input");

export class Transcriber {
  /** The checkpoint at which each step begins. */
  readonly beginnings = new WeakMap<Step, string>();
  private editedWithInner?: Set<string | undefined>;

  constructor(
    private readonly thread: Thread,
    private readonly portable: Portable,
  ) {}

  whole(): Transcript {
    const { thread, portable } = this;
    const { graph, id, name, details, position } = thread;
    let head = thread.checkpoint(position.headId!);
    while (head.outer) head = thread.checkpoint(head.outer.checkpointId);
    const [tip] = positionIn(thread, position.tip ?? []);
    const ofTurns: Chain[][] = [];
    for (const chain of this.chainsUpTo(head)) {
      if (takesInput(chain[0]!) || ofTurns.length === 0) ofTurns.push([]);
      ofTurns.at(-1)!.push(chain);
    }
    const openAt = (last: CheckpointRecord): Execution | undefined => {
      const go = last === head ? tip?.execution : thread.lastExecutionOf(last.id);
      const isStopped = go && (go.error || stopOf(thread, go) === "interrupt");
      return go?.checkpointId === last.id && (last === head || isStopped) ? go : undefined;
    };
    // The next turn's start has all that such a beginning had.
    const isMereState = (chains: Chain[]): boolean => chains.length === 1 && !takesInput(chains[0]![0]!);
    return {
      graph,
      threadId: id,
      name: name && portable.text(name),
      origin: details.isFromApplication ? "application" : details.importedFrom ? "import" : undefined,
      turns: ofTurns
        .filter((chains, at) => at === ofTurns.length - 1 || !isMereState(chains))
        .map((chains) => this.turn(chains, openAt(chains.at(-1)!.at(-1)!))),
    };
  }

  /** The step that begins at the checkpoint. `made` is the one that it led to. */
  step(checkpoint: CheckpointRecord, go: Execution | undefined, made?: CheckpointRecord): Step {
    const chain = [checkpoint];
    while (isEdit(chain[0]!)) chain.unshift(this.thread.checkpoint(chain[0]!.parentId!));
    return this.stepOf(chain, go, made);
  }

  private turn(chains: Chain[], open: Execution | undefined): Turn {
    const { thread, portable } = this;
    const first = chains[0]![0]!;
    const { input, settings } = thread.turns.get(first.id) ?? {};
    const goes = chains.flat().flatMap(({ id }) => thread.executionsOf(id));
    const inner = goes.flatMap((go) => [...wayInside(thread, go)].map(({ checkpoint }) => checkpoint));
    const times = [
      ...[...chains.flat(), ...inner].map(({ createdAt }) => createdAt),
      ...goes.map((go) => go.startedAt),
    ];
    const given = takesInput(first) ? (input ?? thread.channelsOf(first)[START]) : undefined;
    const steps = this.stepsOf(chains, open);
    return {
      at: [...new Set(times.flatMap((time) => (time ? `${new Date(time).toJSON().slice(0, 16)}Z` : [])))].sort(),
      settings: settings && Object.values(settings).some(Boolean) ? mapTexts(settings, portable.text) : undefined,
      input: given === undefined ? undefined : portable.read(thread.values, given),
      pending: given === undefined ? this.pendingAt(first) : undefined,
      steps: steps.length > 0 ? steps : [this.stepOf(chains[0]!, open)],
    };
  }

  /** Of a subgraph, only those of that call. */
  private chainsUpTo(last: CheckpointRecord): Chain[] {
    const chains: Chain[] = [[]];
    for (const record of branchOf(this.thread, last)) {
      chains.at(-1)!.unshift(record);
      if (record.outer && record.source === "input") break;
      if (!isEdit(record)) chains.push([]);
    }
    return chains.filter(({ length }) => length > 0).reverse();
  }

  private stepsOf(chains: Chain[], open: Execution | undefined): Step[] {
    return chains.flatMap((chain, at) => {
      const made = chains[at + 1]?.[0];
      if (made) return this.stepOf(chain, this.thread.execution(made.via!), made);
      return chain.length > 1 || chain[0]!.tasks.length > 0 ? this.stepOf(chain, open) : [];
    });
  }

  private stepOf(chain: Chain, go: Execution | undefined, made?: CheckpointRecord): Step {
    const { thread, portable } = this;
    const [first, last] = [chain[0]!, chain.at(-1)!];
    const goes = chain.flatMap(({ id }) => thread.executionsOf(id));
    const records = go?.tasks ?? last.tasks.map((task) => ({ ...task, status: "pending" as const }));
    const innerOf = go ? innerByTask(thread, go) : () => [];
    const tasks = records.map((task) => {
      const subgraphs = innerOf(task.id).map((inner) => {
        const reached = thread.checkpoint(inner.checkpointId);
        return this.stepsOf(this.chainsUpTo(reached), inner);
      });
      const earlier = go ? goes.slice(0, goes.indexOf(go)) : [];
      return taskOf({ thread, portable }, task, { go, earlier, subgraphs, isAlone: records.length === 1 });
    });
    const failed = made ? undefined : (go?.error ?? go?.tasks.find(({ status }) => status === "failed")?.error);
    const step: Step = {
      step: last.step + 1,
      start: this.stateOf(first),
      edits: chain.length > 1 ? chain.slice(1).map((record, at) => this.editOf(record, chain[at]!)) : undefined,
      waitsForApproval: first.halt === "interruptBefore" || first.halt === "interruptAfter" || undefined,
      isPastLimit: (first.halt === "recursionLimit" && !failed && go !== undefined) || undefined,
      tasks,
      state: made && this.stateOf(made),
      next: made?.tasks.map(({ name }) => name),
      stop: made ? undefined : failed ? "error" : go ? stopOf(thread, go) : "paused",
      error: failed && failureOf(failed, portable),
    };
    this.beginnings.set(step, last.id);
    return step;
  }

  private editOf(record: CheckpointRecord, before: CheckpointRecord): Edit {
    const { thread, portable } = this;
    const next = this.pendingAt(record);
    const basis = thread.findExecution(record.basis ?? "");
    // A node starts again after its question, so only the rest of the step can tell when an edit was made.
    const isUnderWay =
      basis && stopOf(thread, basis) === "interrupt" && (hasSubgraphs(basis) || basis.tasks.some(isFinished));
    this.editedWithInner ??= new Set(
      [...thread.checkpoints.values()].filter(({ editsOuter }) => editsOuter).map(({ outer }) => outer?.checkpointId),
    );
    const madeAt = this.editedWithInner.has(record.id) ? "subgraph" : isUnderWay ? "question" : undefined;
    return {
      madeAt,
      afterAnswers: (madeAt === "question" && answersIn(basis!)) || undefined,
      editsOuter: record.editsOuter,
      settings: record.changedSettings && mapTexts(record.changedSettings.settings, portable.text),
      state: this.stateOf(record),
      next: isDeepStrictEqual(next, this.pendingAt(before)) ? undefined : next,
    };
  }

  private pendingAt({ tasks }: CheckpointRecord): Pending {
    return tasks.map(({ name, input }) => ({
      node: name,
      input: input && this.portable.read(this.thread.values, input),
    }));
  }

  stateOf({ state }: CheckpointRecord): Fields {
    const entries = Object.entries(state).map(
      ([key, hash]) => [key, this.portable.read(this.thread.values, hash, key)] as const,
    );
    return Object.fromEntries(entries.filter(([, value]) => !isAbsent(value)));
  }
}

export function answersIn({ tasks }: Execution): number {
  return tasks.reduce((sum, { answered = [] }) => sum + answered.length, 0);
}

function stopOf(thread: Thread, execution: Execution): "interrupt" | "paused" {
  const isAsking = !execution.withholdsQuestions && execution.tasks.some(({ status }) => status === "interrupted");
  const awaits = awaitsApproval({ checkpoint: thread.checkpoint(execution.checkpointId), execution });
  return isAsking || (awaits && !hasSubgraphs(execution)) ? "interrupt" : "paused";
}
