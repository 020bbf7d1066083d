/** A debugger's replays: of many threads for a report, and of one into the store, to be debugged. */
import { locate } from "../../project/resolve";
import type { Launch } from "../../protocol/client/launch";
import type { ReplayDifference, ReplayRequest, ReplayResult } from "../../protocol/client/replay";
import { counted } from "../../protocol/counted";
import { messageOf } from "../../protocol/errors";
import { newThreadId, Thread } from "../../store/thread";
import { deleteThreads } from "../../store/threads/deletion";
import { renameThread } from "../../store/threads/manage";
import { hidingOfValues } from "../credentials/for-readers";
import { mapTexts } from "../credentials/leaves";
import { told, type Emit } from "../events";
import type { Link } from "../targets/link";
import type { NotebookSource } from "../targets/notebook-source";
import type { Output } from "../targets/runners";
import { replayErrors } from "./errors";
import { keptTranscriptOf } from "./keep";
import { writeKept } from "./kept-file";
import { Replayer, type Play } from "./replayer";
import { placeText } from "./report";
import { Sources, type Source } from "./sources";
import { tasksOf, type Turn } from "./transcript";

export class Replays {
  private readonly underWay = new Map<AbortController, Promise<unknown>>();

  constructor(
    private readonly link: Link,
    private readonly notebooks: NotebookSource,
    private readonly emit: Emit,
  ) {}

  /** It resolves when their processes and scratch files are gone. */
  async stop(): Promise<void> {
    for (const aborter of this.underWay.keys()) aborter.abort(replayErrors.cancelled());
    await Promise.allSettled(this.underWay.values());
  }

  /** It fails only if no thread could be replayed, as when the graph does not load. */
  run(launch: Launch, { threads = [], accept = false, ...ignored }: ReplayRequest): Promise<ReplayResult[]> {
    (ignored.ignoreText ?? []).forEach(patternOf);
    return this.within(launch, accept, async (replayer, sources, signal) => {
      const names =
        threads.length > 0
          ? sources.expanded(threads, (text) => this.emit(told(text)))
          : await sources.allStored(replayer);
      if (accept && (threads.length === 0 || !names.every((name) => sources.isKept(name))))
        throw replayErrors.acceptsFiles();
      if (accept) this.emit(told("Recording anew, with real model and tool calls."));
      const results: ReplayResult[] = [];
      for (const name of names) {
        const result = await (accept ? recordAnew : replayOne)(replayer, sources, name, ignored);
        signal.throwIfAborted();
        results.push(result);
        this.emit({ name: "langgraph/replayed", body: { ...result, done: results.length, total: names.length } });
      }
      replayer.checkLoaded();
      return results;
    });
  }

  /** Gives the launch that opens the replay, before the step that differs. */
  intoStore(launch: Launch, file: string): Promise<Launch> {
    return this.within(launch, false, async (replayer, sources) => {
      const source = await sources.open(file);
      await replayer.prepare(source.transcript);
      const newThread = (): Thread => new Thread(sources.store, replayer.target.identity.key, newThreadId());
      const { thread, difference, checkpointId } = await replayer.play({ ...playOf(source, {}, newThread), discard });
      if (checkpointId !== undefined) await thread.write(() => thread.setPosition({ headId: checkpointId }));
      thread.release();
      if (thread.checkpoints.size > 0)
        await renameThread(thread.store, thread, `Replay of ${source.transcript.name ?? source.result.id}`);
      const outcome = difference
        ? `${placeText(difference)}: ${difference.message}`
        : "The replay is the same as the record.";
      this.emit(told(outcome, "important"));
      this.emit(told("From here on, a call that this thread has made is reused. Any other is really made."));
      return {
        ...replayer.launch,
        threadId: thread.id,
        input: undefined,
        reuseModelReplies: true,
        reuseToolResults: true,
      };
    });
  }

  private within<Result>(
    launch: Launch,
    recordsAnew: boolean,
    work: (replayer: Replayer, sources: Sources, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { link, notebooks, emit } = this;
    const sources = new Sources(launch, locate(launch, []).cwd);
    const aborter = new AbortController();
    const { signal } = aborter;
    const output: Output = (category, text) => emit({ name: "output", body: { category, text } });
    const replayer = new Replayer(launch, { link, notebooks, output, signal }, recordsAnew);
    // That ends a load which hangs.
    signal.addEventListener("abort", () => void replayer.target.close());
    const ended = work(replayer, sources, signal).finally(async () => {
      await replayer.target.close();
      await sources.close();
      this.underWay.delete(aborter);
    });
    this.underWay.set(aborter, ended);
    return ended;
  }
}

function discard(thread: Thread): Promise<unknown> {
  thread.release();
  return deleteThreads(thread.store, [thread]);
}

type Ignored = Pick<ReplayRequest, "ignore" | "ignoreText">;

function patternOf(text: string): RegExp {
  try {
    return new RegExp(text, "gm");
  } catch (error) {
    throw replayErrors.badPattern(text, messageOf(error));
  }
}

function playOf({ transcript, portable }: Source, ignored: Ignored, newThread: () => Thread): Play {
  const both = (key: keyof Ignored): string[] => [...(transcript[key] ?? []), ...(ignored[key] ?? [])];
  return { transcript, portable, newThread, ignore: both("ignore"), ignoreText: both("ignoreText").map(patternOf) };
}

function replayOne(replayer: Replayer, sources: Sources, name: string, ignored: Ignored): Promise<ReplayResult> {
  return resultOf(replayer, sources, name, async (source) => {
    const { thread, difference } = await replayer.play(playOf(source, ignored, () => sources.scratchThread()));
    const callsInTools = tasksOf(source.transcript).reduce((sum, task) => sum + (task.modelCallsInTools ?? 0), 0);
    const { graph } = source.transcript;
    const note = difference
      ? graph !== replayer.target.identity.key && `It was recorded with another graph, ${graph}.`
      : callsInTools > 0 &&
        `${counted(callsInTools, "model call")} inside tools went unchecked, since tools do not run.`;
    return {
      outcome: difference ? "different" : "same",
      difference: difference && withoutCredentials(difference, source, thread),
      notes: note ? [note] : undefined,
    };
  });
}

/** It quotes both states, which have their credentials as they are, and it may go to a log or a model. */
function withoutCredentials(difference: ReplayDifference, { hide = String }: Source, today: Thread): ReplayDifference {
  const { message, expected, actual } = difference;
  const hideTodays = hidingOfValues(today);
  return { ...difference, ...mapTexts({ message, expected, actual }, (text) => hideTodays(hide(text))) };
}

/** The new thread stays in the store, to be looked at. */
function recordAnew(replayer: Replayer, sources: Sources, name: string, ignored: Ignored): Promise<ReplayResult> {
  return resultOf(replayer, sources, name, async (source) => {
    const newThread = (): Thread => new Thread(sources.store, replayer.target.identity.key, newThreadId());
    const { thread } = await replayer.play(playOf(source, ignored, newThread));
    const { name: title, ignore, ignoreText, turns } = source.transcript;
    const anew = keptTranscriptOf(thread, source.portable);
    const [old, errors] = [turns, anew.turns].map((each) => each.map(({ steps }) => steps.at(-1)!.error));
    const failure = errors!.find((error, at) => error && error.name !== old![at]?.name);
    if (failure) throw replayErrors.notAccepted(thread.id, `failed with ${failure.name}: ${failure.message}`);
    const waits = (turn: Turn | undefined): boolean => turn?.steps.at(-1)!.stop === "interrupt";
    if (anew.turns.some((turn, at) => waits(turn) && !waits(turns[at])))
      throw replayErrors.notAccepted(thread.id, "asked something that the file has no answer to");
    await writeKept({ ...anew, name: title, ignore, ignoreText }, sources.cwd, source.path!);
    return { outcome: "same", isAccepted: true };
  });
}

async function resultOf(
  replayer: Replayer,
  sources: Sources,
  name: string,
  work: (source: Source) => Promise<Pick<ReplayResult, "outcome"> & Partial<ReplayResult>>,
): Promise<ReplayResult> {
  const began = performance.now();
  const opened = await sources.open(name).catch((problem: unknown) => ({ problem }));
  const reading = performance.now() - began;
  const refusal = "transcript" in opened ? await replayer.refusalOf(opened.transcript) : opened.problem;
  const since = performance.now() - reading;
  const failed = (problem: unknown): Pick<ReplayResult, "outcome" | "problem"> => ({
    outcome: "different",
    problem: messageOf(problem),
  });
  const named = "transcript" in opened ? opened.result : sources.namesOf(name);
  const outcome = "transcript" in opened && !refusal ? await work(opened).catch(failed) : failed(refusal);
  return { ...named, ...outcome, durationMs: Math.round(performance.now() - since) };
}
