/** Follows one turn of a replay: it answers the run's calls from the record, and compares each step as it ends. */
import { setTimeout as sleep } from "node:timers/promises";
import { itemName } from "../../protocol/client/activity";
import type { UserError } from "../../protocol/errors";
import type { GraphError } from "../../protocol/graph";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { StoreAnswer, StoreRead } from "../../protocol/runner/recorded-store";
import type { CheckpointRecord, Execution } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Tolerance } from "../calls/tolerance";
import { mapTexts } from "../credentials/leaves";
import { Draft } from "../edit/draft";
import { enclosingTasks, type LiveTask } from "../run/loop";
import { added, unknownCall, verdictFrom } from "./answering";
import type { Comparison } from "./compare";
import { Cues, placeOf, type Asked } from "./cues";
import { replayErrors } from "./errors";
import { found, type Found } from "./found";
import type { Live, Portable } from "./portable";
import type { Transcriber } from "./transcribe";
import { parametersOf } from "./transcribe-task";
import type { Step, Transcript, Turn } from "./transcript";

export interface Court {
  transcript: Transcript;
  /** Calls are made and nothing is compared, so the run may take another way than the record. */
  recordsAnew: boolean;
  thread: Thread;
  portable: Portable;
  transcriber: Transcriber;
  tolerance: Tolerance;
  comparison: Comparison;
  live: Live;
}

/** With neither `found` nor `problem`, the run has come to where the record ends. */
export interface Ending {
  found?: Found & { step: number; checkpointId: string | undefined };
  problem?: unknown;
}

/** For a failure beside a call that was cut short. */
const FAILURE_PATIENCE_MS = 2000;
const never = (): Promise<never> => new Promise(() => {});

export class Judge {
  ending?: Ending;
  readonly ended: Promise<void>;
  /** It counts only if nothing differs, as a difference says more. */
  unread?: UserError;
  private onEnd!: () => void;
  private readonly cues = new Map<Step, Cues>();

  constructor(
    private readonly turn: Turn,
    private readonly court: Court,
  ) {
    this.ended = new Promise((resolve) => (this.onEnd = resolve));
  }

  /** The one on record that begins at this checkpoint of the root graph. */
  stepAt({ id, step }: CheckpointRecord): Step | undefined {
    const { thread } = this.court;
    return this.turn.steps[step - thread.checkpoint(thread.turnOf(id)!.id).step];
  }

  cuesOf(step: Step): Cues {
    if (!this.cues.has(step)) this.cues.set(step, new Cues(step, this.court.tolerance));
    return this.cues.get(step)!;
  }

  end(ending: Ending): void {
    this.ending ??= ending;
    this.onEnd();
  }

  checkpoint(record: CheckpointRecord): void {
    if (record.outer || record.via === undefined || this.ending) return;
    try {
      this.compare(this.court.thread.execution(record.via), record);
    } catch (problem) {
      this.end({ problem });
    }
  }

  /** A step of the root graph, as far as it has got. With `cut`, the turn ends there even if all before is the same. */
  compare(go: Execution, made?: CheckpointRecord, cut?: { found?: Found; checkpointId?: string }): void {
    const { thread, transcriber, comparison, recordsAnew } = this.court;
    if (recordsAnew) return;
    const checkpoint = thread.checkpoint(go.checkpointId);
    const recorded = this.stepAt(checkpoint);
    const now = recorded && transcriber.step(checkpoint, go, made);
    const first = now && (comparison.step(recorded, now, [], cut !== undefined) ?? cut?.found);
    const checkpointId = first?.inStep ? transcriber.beginnings.get(first.inStep) : cut?.checkpointId;
    if (first) this.end({ found: { ...first, step: recorded.step, checkpointId } });
    else if (cut || !recorded?.state) this.end({});
  }

  /** The graph has refused the input, say, or its process has ended. */
  failedOffRecord({ name, message }: GraphError): void {
    if (name === "DebuggerError" || this.court.recordsAnew) return this.end({ problem: new Error(message) });
    const [{ step, tasks }, text] = [this.turn.steps[0]!, `${name}: ${message}`];
    const thrown = found("error", [], tasks[0], `throws ${text}, and did not throw`, "", text);
    this.end({ found: { ...thrown, step, checkpointId: undefined } });
  }

  async verdictOn(gate: CallGate, live: LiveTask | undefined): Promise<CallVerdict> {
    // A run that is over may leave calls behind.
    if (this.ending || !live) return never();
    try {
      return (await this.recordedVerdict(gate, live)) ?? never();
    } catch (problem) {
      this.end({ problem });
      return never();
    }
  }

  readStore(read: StoreRead, live: LiveTask | undefined): StoreAnswer {
    const { thread, portable } = this.court;
    const tasks = live ? [...enclosingTasks(live.loop), live] : [];
    const root = tasks[0]?.execution.checkpointId ?? thread.execution(thread.position.tip![0]!).checkpointId;
    const [step, place] = [this.stepAt(thread.checkpoint(root)), placeOf(thread, tasks)];
    const use = step && this.cuesOf(step).takeRead(mapTexts(read, portable.text), place);
    const item = itemName({ namespace: read.namespace, key: read.key ?? read.query ?? "" });
    if (!use && step?.stop !== "paused")
      this.unread ??= replayErrors.unreadItem(place?.path.join("/") ?? "A node", item);
    const nothing = { blobs: {} };
    try {
      if (use?.value === undefined) return nothing;
      const draft = new Draft(thread.values);
      const result = added(draft, this.court.live(use.value, `The item ${item}`));
      // The runner does not send back what it was sent.
      for (const [hash, text] of draft.blobs) thread.addBlob(hash, text);
      return { result, blobs: draft.values.closure([result]) };
    } catch (problem) {
      this.end({ problem });
      return nothing;
    }
  }

  private async recordedVerdict(gate: CallGate, live: LiveTask): Promise<CallVerdict | undefined> {
    const { thread, portable, tolerance, transcript } = this.court;
    const tasks = [...enclosingTasks(live.loop), live];
    const [root, place] = [tasks[0]!.execution, placeOf(thread, tasks)!];
    const step = this.stepAt(thread.checkpoint(root.checkpointId));
    if (!step) return void this.end({});
    const asked: Asked = {
      kind: gate.callKind,
      name: gate.name,
      input: portable.read(thread.values, gate.request?.messages ?? gate.input),
      parameters: gate.parameters && parametersOf(gate.parameters, portable),
    };
    const [cues, answers] = [this.cuesOf(step), live.task.answered?.length ?? 0];
    const attempt = tasks.map(({ execution, task }) => `${execution.id} ${task.earlierErrors?.length}`).join();
    const cue = cues.takeCall(asked, place, answers, attempt);
    if (cue) {
      await cues.awaitTurn(cue);
      return verdictFrom(cue, gate, answers, new Draft(thread.values), this.court.live);
    }

    const own = cues.taskAt(place)?.task;
    const wasCutShort = !own || (own.isUnfinished && !own.error);
    if (wasCutShort && step.stop === "paused") return void this.compare(root, undefined, {});
    if (transcript.origin === "import" && !own?.calls) throw replayErrors.noCalls(gate.name);
    if (own?.isCached) throw replayErrors.cached(place.path.join("/"));
    const unknown = unknownCall(cues, asked, place, answers, tolerance);
    if (wasCutShort && step.stop === "error") await sleep(FAILURE_PATIENCE_MS, undefined, { ref: false });
    if (!this.ending) this.compare(root, undefined, { found: unknown, checkpointId: live.execution.checkpointId });
    return undefined;
  }
}
