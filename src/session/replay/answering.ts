/** Gives today's run the outcomes that are on record, and words a call that is not. */
import { isDeepStrictEqual } from "node:util";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Hash, Json, Value } from "../../protocol/values";
import { shown } from "../../values/forms";
import { split } from "../../values/inline";
import type { Tolerance } from "../calls/tolerance";
import { addressedTo } from "../calls/tool-results";
import type { Draft } from "../edit/draft";
import { found, type Found } from "./found";
import { contrastOf, textOf } from "./contrast";
import type { Asked, CallCue, Cues, Place } from "./cues";
import { replayErrors } from "./errors";
import type { Live } from "./portable";
import { hasEnded, type Call } from "./transcript";

const CANCEL_PATIENCE_MS = 2000;
/** As clients word it: "429 Too many", "Error code: 429", "Server error '503 …'", "[503 Unavailable]". */
const HTTP_STATUS = /(?:^|code:? |status:? |error '|\[)([45]\d\d)\b/i;

/** `answers` is how many today's task has had. A tool that asked does so again, since a resume has effects of its own. */
export function verdictFrom(cue: CallCue, gate: CallGate, answers: number, draft: Draft, live: Live): CallVerdict {
  const { kind, name, output, writes, error, isByHand, cancelledAfterMs, afterAnswers = 0 } = cue.call;
  const questionAt = (index: number): Json =>
    shown(live(cue.task.questions?.[index]?.asked ?? null, ""), draft.values.read);
  const common = { reused: true, checksArguments: !isByHand, questions: goesThatAsked(cue).map(questionAt) };
  // A rewind into a subgraph drops the earlier calls of the task around it.
  if (!hasEnded(cue.call) || (kind === "tool" && cue.task.subgraphs && afterAnswers > answers)) {
    if (!cue.task.questions?.[answers]) throw replayErrors.noResult(name);
    const questions = Array.from({ length: answers + 1 }, (_, index) => questionAt(index));
    return { ...common, questions, error: `The result of ${name} is not on record.`, blobs: {} };
  }
  if (output === undefined) {
    const status = HTTP_STATUS.exec(error!.message)?.[1];
    const errorType = error!.name
      ? {
          name: error!.name,
          errorClass: error!.errorClass,
          errorFields: error!.errorFields,
          status: status ? Number(status) : undefined,
        }
      : undefined;
    const delayMs = cancelledAfterMs === undefined ? undefined : 2 * cancelledAfterMs + CANCEL_PATIENCE_MS;
    return { ...common, error: live(error!.message, "") as string, errorType, delayMs, blobs: {} };
  }
  const what = kind === "tool" ? `The result of ${name}` : `A reply of ${name}`;
  const hash = added(draft, kind === "tool" ? addressedTo(gate.toolCallId, live(output, what)) : live(output, what));
  const stateWrites = writes?.map(([key, value]): [string, Hash] => [key, added(draft, live(value, what))]);
  const hashes = [hash, ...(stateWrites ?? []).map(([, written]) => written)];
  return { ...common, output: hash, stateWrites, blobs: draft.values.closure(hashes) };
}

/** The earlier ones in which this call did, each as the number of answers by then. It takes their answers again. */
function goesThatAsked({ task: { calls = [] }, call }: CallCue): number[] {
  const isAsking = (other: Call): boolean =>
    !hasEnded(other) && other.name === call.name && isDeepStrictEqual(other.input, call.input);
  return [
    ...new Set(
      calls
        .slice(0, calls.indexOf(call))
        .filter(isAsking)
        .map(({ afterAnswers = 0 }) => afterAnswers),
    ),
  ];
}

export function added(draft: Draft, value: Value): Hash {
  return draft.addValue(split(value, draft.addBlob, new Map()));
}

export function unknownCall(cues: Cues, asked: Asked, place: Place, afterAnswers: number, tolerance: Tolerance): Found {
  const { kind, name, input } = asked;
  const at = (what: string, expected: string, actual: string): Found =>
    found(`${kind}-call`, place.path, undefined, what, expected, actual);
  const nearest = cues.nearestTo(asked, place, afterAnswers);
  if (!nearest) return at(`calls ${name}, and did not`, "", textOf(input));
  if (!nearest.mismatch) return at(`calls ${name} more often than it did`, "", textOf(input));
  const { words, expected, actual } = contrastOf(nearest.mismatch, tolerance);
  return at(
    kind === "model" ? `asks ${name} something else: ${words}` : `calls ${name} in another way: ${words}`,
    expected,
    actual,
  );
}
