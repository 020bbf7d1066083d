/** Expressions over a checkpoint's state, for watches and conditions. */
import type { RunnerResult } from "../../protocol/runner/methods";
import type { Hash } from "../../protocol/values";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { mapTexts } from "../credentials/leaves";
import { storeItemsFor } from "../long-term-store/supplied";
import { sceneOf } from "../scene";
import type { Settings } from "../settings";
import type { Runner } from "../targets/runner-connection";
import type { Target } from "../targets/target";
import { settingsOf, type SettingsRecord } from "../turn-settings/in-force";

/** A `Send`'s `input` takes the place of the state. A call's is seen as `input`. */
export type Evaluate = (
  expression: string,
  checkpoint?: CheckpointRecord,
  input?: Hash,
  callInput?: Hash,
) => Promise<RunnerResult<"evaluate">>;

/** A condition is evaluated at every visit, and the store's items are sent only to one that can reach them. */
const REACHES_STORE = /\b(?:store|runtime|config)\b/;

/** Each use of `state`, with the key that it names if it is `state.key`, `state["key"]` or `state.get("key"`. */
const USE_OF_STATE = /\bstate\b(?:(?:\[|\.get\()(["'])(\w+)\1(?=[\]),])|\??\.([\p{L}\p{N}_$]+))?/gu;

/** Likewise a key of the state, which may be large. */
function reachedBy(expression: string, state: Record<string, Hash>): Record<string, Hash> {
  const keys = [...expression.matchAll(USE_OF_STATE)].map(([, , quoted, dotted]) => quoted ?? dotted ?? "");
  if (!keys.every((key) => Object.hasOwn(state, key)) || Object.hasOwn(state, "")) return state;
  return Object.fromEntries(keys.map((key) => [key, state[key]!]));
}

/** Those of the step that is under way there, if one is. */
function settingsFor(thread: Thread, { id }: CheckpointRecord): SettingsRecord | undefined {
  const underWay = (thread.position.tip ?? []).map((each) => thread.execution(each));
  return settingsOf(thread, underWay.find(({ checkpointId }) => checkpointId === id) ?? thread.execution(id));
}

export function evaluatorOf(
  thread: Thread,
  { target, settings }: { target: Target; settings: Settings },
  runner: () => Runner | Promise<Runner> = () => target.runner(),
): Evaluate {
  return async (expression, checkpoint, input, callInput) => {
    const state = reachedBy(expression, (input === undefined && checkpoint?.state) || {});
    const connection = await runner();
    const { result, truthy } = await connection.request("evaluate", {
      expression,
      state,
      input,
      callInput,
      blobs: thread.values.closure([...Object.values(state), input ?? [], callInput ?? []].flat()),
      settings: settings.forRun(settings.recorded(checkpoint && settingsFor(thread, checkpoint)), thread.id),
      storeItems: REACHES_STORE.test(expression)
        ? storeItemsFor(thread, target.description, sceneOf(thread, target.description.shape, checkpoint?.id).position)
        : undefined,
    });
    // A name of the module may hold a key.
    return { result: mapTexts(result, target.secrets.hide), truthy };
  };
}
