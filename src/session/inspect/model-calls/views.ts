/** Answers the requests about one model call. */
import { isDeepStrictEqual } from "node:util";
import type { CallDifference, ModelCallBodies, ModelCallView } from "../../../protocol/client/model-calls";
import type { Message } from "../../../protocol/client/views";
import { UserError } from "../../../protocol/errors";
import type { Hash } from "../../../protocol/values";
import type { Thread } from "../../../store/thread";
import type { Values } from "../../../store/values";
import { Sameness } from "../../calls/sameness";
import { entriesOf, messageOf } from "../../conversation";
import type { Secrets } from "../../credentials/secrets";
import type { Scene } from "../../scene";
import { memberChanges } from "../../turn-settings/view";
import { abbreviated } from "../abbreviation";
import { briefCallView } from "../calls";
import { paged, type Page } from "../tree";
import { messageRuns } from "./message-runs";
import { callsBack, previousCall, type PlacedCall } from "./previous";
import { itemsOf, promptOf, type Prompt } from "./prompt";

/** Longer than other texts that are shown, as a change may be anywhere in it. */
const SYSTEM_LENGTH = 200_000;
const SHOWN_OF_A_RUN = 4;
const SHOWN_RUNS = 8;

const unknownCall = (id: string): UserError =>
  new UserError("unknown-call", `No model call ${id} was made on this branch. Take its id from langgraph/calls.`);

export function modelCallView(scene: Scene, secrets: Secrets, callId: string, whole = false): ModelCallView {
  const { thread } = scene;
  const calls = callsBack(scene);
  // Not with `for`, which would close the rest.
  let found = calls.next();
  while (!found.done && found.value.call.id !== callId) found = calls.next();
  if (found.done) throw unknownCall(callId);
  const now = found.value;
  const { output } = now.call;
  const prompt = promptOf(thread.values, now.call);
  const previous = previousCall(scene, now, prompt, calls);
  return {
    call: { ...briefCallView(thread, now.call), ...(whole && output && { output: thread.values.shown(output) }) },
    step: now.checkpoint.step + 1,
    system: shownSystem(prompt),
    tools: prompt.tools,
    settings: abbreviated(prompt.settings).value,
    messages: { start: prompt.leading, count: prompt.items.length - prompt.leading },
    difference: previous && {
      previous: {
        callId: previous.call.id,
        name: previous.call.name,
        step: previous.checkpoint.step + 1,
        within: commonPart(thread, previous, now),
      },
      ...differenceOf(thread.values, secrets, promptOf(thread.values, previous.call), prompt),
    },
  };
}

export function callMessages(
  { values, calls }: Thread,
  { callId, whole, ...page }: Page & { callId: string; whole?: boolean },
): ModelCallBodies["langgraph/callMessages"] {
  const call = calls.get(callId);
  if (call?.callKind !== "model") throw unknownCall(callId);
  const items = itemsOf(values, call);
  if (!whole) return { total: items.length, messages: shownMessages(values, paged(items, page)) };
  const sent = values.items(call.request?.messages) ?? items;
  return { total: sent.length, messages: paged(sent, page).map((hash) => values.shown(hash) as Message) };
}

function shownMessages(values: Values, items: Hash[]): Message[] {
  return entriesOf(values, items).map((entry) => abbreviated(messageOf(values.brief, entry), values).value);
}

function shownSystem({ system }: Prompt): string {
  return system.length > SYSTEM_LENGTH ? `${system.slice(0, SYSTEM_LENGTH)}…` : system;
}

function commonPart(thread: Thread, first: PlacedCall, second: PlacedCall): CallDifference["previous"]["within"] {
  if (first.checkpoint === second.checkpoint) return "step";
  if (thread.turnOf(first.checkpoint.id) !== thread.turnOf(second.checkpoint.id)) return "thread";
  return first.checkpoint.namespace === second.checkpoint.namespace ? "run" : "turn";
}

function differenceOf(
  values: Values,
  secrets: Secrets,
  before: Prompt,
  after: Prompt,
): Omit<CallDifference, "previous"> {
  const runs = messageRuns(values, new Sameness(values, secrets), before, after);
  const telling = runs.filter(({ kind }) => kind !== "same").slice(-SHOWN_RUNS);
  const [old, now] = [before, after].map(({ tools }) => new Map(tools.map((tool) => [tool.name, tool])));
  return {
    system: before.system === after.system ? undefined : { before: shownSystem(before), after: shownSystem(after) },
    tools: {
      added: [...now!.keys()].filter((name) => !old!.has(name)),
      removed: [...old!.keys()].filter((name) => !now!.has(name)),
      changed: [...now!.values()].flatMap((tool) => {
        const was = old!.get(tool.name);
        return was && !isDeepStrictEqual(was, tool) ? [{ before: was, after: tool }] : [];
      }),
    },
    settings: memberChanges(abbreviated(before.settings).value, abbreviated(after.settings).value),
    messages: runs.map((run) => {
      const count = telling.includes(run) ? Math.min(run.count, SHOWN_OF_A_RUN) : 0;
      const was = (): Message[] => shownMessages(values, paged(before.items, { start: run.startBefore, count }));
      if (run.kind === "removed") return { ...run, messages: was() };
      const messages = shownMessages(values, paged(after.items, { start: run.start, count }));
      return { ...run, messages, before: run.kind === "changed" ? was() : undefined };
    }),
  };
}
