/** The messages that a try sends: the recorded ones, or the user's laid over them. */
import { isDeepStrictEqual } from "node:util";
import type { CallGate } from "../../protocol/runner/call-gate";
import type { Blobs, Hash, Json, Value } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import { changedInput } from "../calls/changed-input";
import { withNoCallHeld } from "../calls/errors";
import { markIn } from "../credentials/marks";
import { Draft } from "../edit/draft";
import { checkDepth } from "../input";
import type { Target } from "../targets/target";
import { tryErrors } from "./errors";
import type { ModelCall } from "./recorded";

export interface Prompt {
  messages: Hash;
  blobs: Blobs;
}

/** As it stood before the provider was called. */
export function gateOf({ values }: Thread, { name, request, parameters }: ModelCall): CallGate {
  const shown = parameters === undefined ? undefined : (values.shown(parameters) as CallGate["parameters"]);
  return { taskId: "", callKind: "model", name, input: request.messages, parameters: shown };
}

export function promptFor(thread: Thread, target: Target, call: ModelCall, input: Json | undefined): Prompt {
  const draft = new Draft(thread.values);
  const { values } = draft;
  const recorded = values.items(call.request.messages) ?? [];
  const typed = Array.isArray(input) ? spelledOut(thread, call, recorded, checkDepth(input)) : input;
  const changed =
    typed === undefined ? undefined : withNoCallHeld(() => changedInput(draft, target, gateOf(thread, call), typed));
  const whole = (message: Value, place: number): Value =>
    changed!.kept[place] === undefined ? message : values.read(recorded[Number(changed!.kept[place])]!);
  const messages = changed ? draft.addValue((values.read(changed.value) as Value[]).map(whole)) : call.request.messages;
  return { messages, blobs: values.closure([messages]) };
}

/** A number names a recorded message. So does that message as `langgraph/calls` has it, in LangChain's form for tracing. */
function spelledOut({ values }: Thread, call: ModelCall, recorded: Hash[], input: Json[]): Json[] {
  const traced = values.items(call.input) ?? [];
  const otherForms = new Map(
    traced.flatMap((hash, place) => (hash !== recorded[place] && recorded[place] ? [[place, values.shown(hash)]] : [])),
  );
  return input.map((item) => {
    const place =
      typeof item === "number" ? item : [...otherForms].find(([, form]) => isDeepStrictEqual(form, item))?.[0];
    if (place === undefined) return item;
    if (!recorded[place]) throw tryErrors.noSuchMessage(place, recorded.length);
    return values.shown(recorded[place]);
  });
}

export function hidesCredential({ blobs }: Prompt, { secrets }: Target): boolean {
  return Object.values(blobs).some((text) => markIn(text, secrets));
}
