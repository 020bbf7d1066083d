/** What the user has changed of a model call, and the replies so far. It outlives its page. */
import { signal, type Signal } from "@preact/signals";
import type { Message } from "../../../src/protocol/client/views";
import { counted } from "../../../src/protocol/counted";
import { messageOf } from "../../../src/protocol/errors";
import { MOST_REPEATS } from "../../../src/protocol/limits";
import type { JsonObject } from "../../../src/protocol/values";
import { oneLine } from "../../shared/format";
import { call } from "../../shared/host";
import { parseObject } from "../../shared/json";

export interface Changes {
  /** By their place in the call. `null` leaves one out. */
  messages: Record<number, Message | null>;
  added: Message[];
  model: string;
  temperature: string;
  /** As JSON. */
  others: string;
  times: string;
}

/** One press of Ask. */
export interface Round {
  number: number;
  title: string;
  times: number;
  replies: Message[];
  failures: string[];
  note?: string;
}

export interface Trial {
  changes: Signal<Changes>;
  /** Newest first. */
  rounds: Signal<Round[]>;
}

export interface CallPlace {
  checkpointId: string;
  callId: string;
}

const UNCHANGED: Omit<Changes, "times"> = { messages: {}, added: [], model: "", temperature: "", others: "" };

const trials = new Map<string, Trial>();

export function trialOf(callId: string): Trial {
  if (!trials.has(callId)) trials.set(callId, { changes: signal({ ...UNCHANGED, times: "1" }), rounds: signal([]) });
  return trials.get(callId)!;
}

export function change({ changes }: Trial, part: Partial<Changes>): void {
  changes.value = { ...changes.peek(), ...part };
}

export function awaited({ times, replies, failures }: Round): number {
  return times - replies.length - failures.length;
}

/** Each time is a request of its own, so that a reply shows as it comes. It throws if the form is wrong. */
export function ask({ changes, rounds }: Trial, at: CallPlace, messageCount: number): void {
  const { messages, added, times: typedTimes } = changes.peek();
  const times = Number(typedTimes);
  if (!Number.isInteger(times) || times < 1 || times > MOST_REPEATS)
    throw new Error(`Times must be a whole number from 1 to ${MOST_REPEATS}.`);
  const settings = settingsOf(changes.peek());
  const kept = Array.from({ length: messageCount }, (_, place) =>
    messages[place] === null ? [] : (messages[place] ?? place),
  );
  const isSystem = ({ type }: Message): boolean => type === "system";
  const input = [...added.filter(isSystem), ...kept.flat(), ...added.filter((message) => !isSystem(message))];

  const number = rounds.peek().length + 1;
  const title = titleOf(changes.peek(), settings);
  rounds.value = [{ number, title, times, replies: [], failures: [] }, ...rounds.peek()];
  const update = (part: (round: Round) => Partial<Round>): void => {
    rounds.value = rounds.peek().map((round) => (round.number === number ? { ...round, ...part(round) } : round));
  };
  for (let time = 0; time < times; time++) {
    call("langgraph/tryCall", { ...at, input, settings }).then(
      ({ outputs, note }) => update((round) => ({ replies: [...round.replies, ...outputs], note: note ?? round.note })),
      (error: unknown) => update(({ failures }) => ({ failures: [...failures, messageOf(error)] })),
    );
  }
}

function settingsOf({ model, temperature, others }: Changes): JsonObject {
  const more = others.trim() ? parseObject(others, "Other settings") : {};
  if (!Number.isFinite(Number(temperature))) throw new Error("The temperature must be a number, such as 0.7.");
  return {
    ...(model.trim() && { model: model.trim() }),
    ...(temperature.trim() && { temperature: Number(temperature) }),
    ...more,
  };
}

function titleOf({ messages, added }: Changes, settings: JsonObject): string {
  const changed = Object.values(messages);
  const edited = changed.filter((message) => message && message.type !== "system").length;
  const removed = changed.filter((message) => message === null).length;
  const parts = [
    changed.some((message) => message?.type === "system") && "system prompt edited",
    edited > 0 && `${counted(edited, "message")} edited`,
    removed > 0 && `${counted(removed, "message")} left out`,
    added.length > 0 && `${counted(added.length, "message")} added`,
    ...Object.entries(settings).map(([name, value]) => `${name}: ${oneLine(value, 40)}`),
  ];
  return parts.filter(Boolean).join(", ") || "nothing changed";
}
