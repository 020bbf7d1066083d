/** Keeps what a user gave, such as an answer with an image, among the values when it is large. Records then have its hash. */
import type { Hash, Json, Value } from "../protocol/values";
import { asValue, isObject, mapValues } from "../values/forms";
import type { TaskRecord, TurnRecord } from "./records";

const LONGEST_INLINE = 512;
const MARK = "$lgValue";

type Convert = (json: Json) => Json;

export interface UserData {
  /** Gives what stands for it in a stored record. */
  keep: Convert;
  restore: Convert;
}

export function userDataIn(add: (value: Value) => Hash, shown: (hash: Hash) => Json): UserData {
  return { keep: keeperOf(add), restore: restorerOf(shown) };
}

export function keeperOf(add: (value: Value) => Hash): Convert {
  return (json) =>
    isMark(json) || JSON.stringify(json).length > LONGEST_INLINE ? { [MARK]: add(asValue(json)) } : json;
}

export function restorerOf(shown: (hash: Hash) => Json): Convert {
  return (json) => (isMark(json) ? shown(json[MARK]) : json);
}

function isMark(json: Json): json is { [MARK]: Hash } {
  return isObject(json) && typeof json[MARK] === "string";
}

export function withSettings<Holder extends Pick<TurnRecord, "settings">>(holder: Holder, convert: Convert): Holder {
  return holder.settings ? { ...holder, settings: convert(holder.settings as Json) } : holder;
}

export function withTurnData(turn: TurnRecord, convert: Convert): TurnRecord {
  return {
    ...withSettings(turn, convert),
    answers: turn.answers.map((answer) => ({ ...answer, value: convert(answer.value) })),
  };
}

export function withTaskData(task: TaskRecord, convert: Convert): TaskRecord {
  const { answers, answered } = task;
  if (!answers && !answered) return task;
  return {
    ...task,
    ...(answers && { answers: mapValues(answers, (answer) => convert(answer)) }),
    ...(answered && { answered: answered.map((answer) => convert(answer)) }),
  };
}
