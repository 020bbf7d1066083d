/** Gives today's run the outcomes that are on record, and words a call that is not. */
import { isDeepStrictEqual } from "node:util";
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Hash, Value } from "../../protocol/values";
import { shown } from "../../values/forms";
import { split } from "../../values/inline";
import type { Tolerance } from "../calls/tolerance";
import { addressedTo } from "../calls/tool-results";
import type { Draft } from "../edit/draft";
import { found, type Found } from "./compare";
import { contrastOf, textOf } from "./contrast";
import type { Asked, CallCue, Cues, Place } from "./cues";
import { replayErrors } from "./errors";
import type { Live } from "./portable";
import { hasEnded, type Call } from "./transcript";

/** As clients word it: "429 Too many", "Error code: 429", "Server error '503 …'", "[503 Unavailable]". */
const HTTP_STATUS = /(?:^|code:? |status:? |error '|\[)([45]\d\d)\b/i;

export function verdictFrom(cue: CallCue, gate: CallGate, draft: Draft, live: Live): CallVerdict {
  const { kind, name, output, writes, error, isByHand } = cue.call;
  const questions = kind === "tool" ? questionsOf(cue).map((asked) => shown(live(asked, ""), draft.values.read)) : [];
  const common = { reused: true, checksArguments: !isByHand, questions: questions.length > 0 ? questions : undefined };
  if (error) {
    const status = HTTP_STATUS.exec(error.message)?.[1];
    const errorType = error.name ? { name: error.name, status: status ? Number(status) : undefined } : undefined;
    return { ...common, error: live(error.message, "") as string, errorType, blobs: {} };
  }
  if (output === undefined) {
    if (!cue.task.questions) throw replayErrors.noResult(name);
    return { ...common, error: `The result of ${name} is not on record.`, blobs: {} };
  }
  const what = kind === "tool" ? `The result of ${name}` : `A reply of ${name}`;
  const hash = added(draft, kind === "tool" ? addressedTo(gate.toolCallId, live(output, what)) : live(output, what));
  const stateWrites = writes?.map(([key, value]): [string, Hash] => [key, added(draft, live(value, what))]);
  const hashes = [hash, ...(stateWrites ?? []).map(([, written]) => written)];
  return { ...common, output: hash, stateWrites, blobs: draft.values.closure(hashes) };
}

/** A tool that asked does so again, since a resume has its own effects. It has asked these up to this go of its task. */
function questionsOf({ task, call }: CallCue): Value[] {
  const { calls = [], questions = [] } = task;
  const isAsking = (other: Call): boolean =>
    !hasEnded(other) && other.name === call.name && isDeepStrictEqual(other.input, call.input);
  const goes = calls.slice(0, calls.indexOf(call) + 1).filter(isAsking).map(({ afterAnswers = 0 }) => afterAnswers);
  return [...new Set(goes)].map((answers) => questions[answers]?.asked ?? null);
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
