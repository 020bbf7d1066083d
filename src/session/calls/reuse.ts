/** Answers from the thread's record the calls for which reuse is on. */
import { callName, namesCall } from "../../protocol/breakpoints";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Blobs, Hash, Tagged } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { fieldsOf } from "../../values/forms";
import { Draft } from "../edit/draft";
import { writesToRepeat } from "../long-term-store/tool-writes";
import type { Settings } from "../settings";
import type { Target } from "../targets/target";
import { Replies } from "./replies";
import { resultFor, writtenBy } from "./tool-results";

/** One for each run. */
export class Reuse {
  /** Of a run that is not recorded, and of a verdict. */
  private readonly unstored: Draft;
  private readonly replies: Replies;

  constructor(
    private readonly thread: Thread,
    target: Target,
    private readonly settings: Settings,
  ) {
    this.unstored = new Draft(thread.values);
    this.replies = new Replies(thread, this.unstored.values, target);
  }

  /** As the runner's holds name them. */
  get calls(): string[] {
    const { reuseModelReplies, reuseToolResults: tools } = this.settings;
    return [
      ...(reuseModelReplies ? [callName("model")] : []),
      ...(Array.isArray(tools) ? tools : tools ? ["*"] : []).map((name) => callName("tool", name)),
    ];
  }

  addBlobs(blobs: Blobs): void {
    for (const [hash, text] of Object.entries(blobs)) this.unstored.addBlob(hash, text);
  }

  has(gate: CallGate): boolean {
    return namesCall(this.calls, gate.callKind, gate.name) && this.replies.has(gate);
  }

  /** The verdict to make a call, with the record's answer if there is one. A prompt that the user has changed is sent. */
  completed(gate: CallGate, verdict: CallVerdict = { blobs: {} }, slot?: string): CallVerdict {
    if (!namesCall(this.calls, gate.callKind, gate.name) || (verdict.input && gate.callKind === "model"))
      return verdict;
    const found = this.replies.find({ ...gate, input: this.inputAfter(gate, verdict) }, slot);
    if (!found) return verdict;
    const draft = new Draft(this.thread.values);
    const { call, isOwn } = found;
    const recorded =
      gate.callKind === "tool"
        ? draft.addValue(resultFor(this.thread, call, gate.toolCallId))
        : isOwn
          ? call.output!
          : withoutId(draft, call.output!);
    const output = this.replies.near.withNewIds(recorded, draft);
    const storeItems = writesToRepeat(this.thread, call);
    return {
      ...verdict,
      output,
      reused: true,
      storeItems,
      stateWrites: call.stateWrites,
      blobs: { ...verdict.blobs, ...draft.values.closure([output, ...writtenBy(call)]) },
    };
  }

  private inputAfter(gate: CallGate, { input, blobs }: CallVerdict): Hash {
    if (!input) return gate.input;
    this.addBlobs(blobs);
    const [before, after] = [gate.input, input.value].map((hash) => fieldsOf(this.unstored.values.read(hash)));
    const kept = Object.entries(input.kept).map(([key, old]) => [key, before?.[old]]);
    return after ? this.unstored.addValue({ ...after, ...Object.fromEntries(kept) }) : input.value;
  }
}

/** The conversation may have this reply already, so it is to get a new one. */
function withoutId(draft: Draft, reply: Hash): Hash {
  const message = draft.values.read(reply) as Tagged;
  const { id, ...fields } = message.fields ?? {};
  return draft.addValue({ ...message, fields });
}
