/** Copy Value. An editor asks by a variable's `evaluateName`, or by its shown text where it has none. */
import type { ValuePath } from "../protocol/client/views";
import { typedJsonText } from "../protocol/typed-json";
import type { Json, Value } from "../protocol/values";
import { UserError } from "../protocol/errors";
import { asTyped } from "../session/inspect/tree";
import { perform } from "../session/operations";
import type { Context } from "./handlers";

const STATE_PATH = /^state((?:\[(?:0|[1-9]\d*|"(?:[^"\\]|\\.)*")\])+)$/;
const KEY = /\[(\d+|"(?:[^"\\]|\\.)*")\]/g;

/** As JSON, which Set Value takes back. */
export async function wholeValue(context: Context, expression: string, checkpointId?: string): Promise<string> {
  const { session, variables } = context;
  const asJson = (value: Value): Json => asTyped(session.focus.thread.values, value);
  const unnamed = variables.shownAs(expression);
  if (unnamed) return typedJsonText(asJson(unnamed.read()), 2);
  const stored = await inState(context, expression, checkpointId);
  if (stored) return typedJsonText(stored.value, 2);
  return typedJsonText(asJson((await perform(session, "evaluate", { expression, checkpointId })).result), 2);
}

/** The runner could not follow every path that Variables shows, such as one into a Python message or a `Map`. */
async function inState(
  { session }: Context,
  text: string,
  checkpointId?: string,
): Promise<{ value: Json } | undefined> {
  const keys = STATE_PATH.exec(text)?.[1];
  if (keys === undefined) return undefined;
  try {
    const path: ValuePath = [...keys.matchAll(KEY)].map(([, key]) => JSON.parse(key!) as string | number);
    return await perform(session, "langgraph/value", { path, checkpointId, spelled: true });
  } catch (error) {
    if (error instanceof SyntaxError || (error instanceof UserError && error.code === "unknown-path")) return undefined;
    throw error;
  }
}
