/** Gives today's run the outcomes that are on record, and words a call that is not. */
import type { CallGate, CallVerdict } from "../../protocol/runner/call-gate";
import type { Hash, Value } from "../../protocol/values";
import { split } from "../../values/inline";
import type { Tolerance } from "../calls/tolerance";
import { addressedTo } from "../calls/tool-results";
import type { Draft } from "../edit/draft";
import { found, type Found } from "./compare";
import { contrastOf, textOf } from "./contrast";
import type { Asked, Cues, Place } from "./cues";
import type { Call } from "./transcript";

/** As clients word it: "429 Too many", "Error code: 429", "Server error '503 …'", "[503 Unavailable]". */
const HTTP_STATUS = /(?:^|code:? |status:? |error '|\[)([45]\d\d)\b/i;

export function verdictFrom(
  { kind, name, output, error, isByHand }: Call,
  gate: CallGate,
  draft: Draft,
  live: (value: Value, what: string) => Value,
): CallVerdict {
  const common = { reused: true, checksArguments: !isByHand };
  if (error) {
    const status = HTTP_STATUS.exec(error.message)?.[1];
    const errorType = error.name ? { name: error.name, status: status ? Number(status) : undefined } : undefined;
    return { ...common, error: live(error.message, "") as string, errorType, blobs: {} };
  }
  const given = live(output!, kind === "tool" ? `The result of ${name}` : `A reply of ${name}`);
  const hash = added(draft, kind === "tool" ? addressedTo(gate.toolCallId, given) : given);
  return { ...common, output: hash, blobs: draft.values.closure([hash]) };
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
