/** Prebuilt agents send each tool a copy of the conversation, and a hand-off writes that copy back. So it follows an edit. */
import { isDeepStrictEqual } from "node:util";
import type { Hash, Value } from "../../protocol/values";
import type { Values } from "../../store/values";
import { fieldsOf, isListNode, mapValues } from "../../values/forms";
import { conversationItems } from "../conversation";
import { isFinished } from "../position";
import { checkpointOf, type Scene } from "../scene";
import type { Draft } from "./draft";
import { withMembers } from "./members";
import type { PlannedSend } from "./pending";
import { withInput } from "./send-inputs";

/** The copy is a member of the input, or of the input's `state`. */
function mapLists(input: Value, map: (list: Value, key: string) => Value): Value {
  const fields = fieldsOf(input);
  if (!fields) return input;
  const member = (value: Value, key: string): Value =>
    isListNode(value) ? map(value, key) : key === "state" ? mapLists(value, map) : value;
  return withMembers(input, mapValues(fields, member));
}

export function followConversations(
  scene: Scene,
  { values }: Draft,
  sends: PlannedSend[],
  state: Record<string, Hash>,
): PlannedSend[] {
  const { graphPath, state: before } = checkpointOf(scene);
  function followed(copy: Value, key: string): Value {
    const [was, is] = [before[key], state[key]];
    if (was === is || is === undefined || !conversationItems(values, was)) return copy;
    return isDeepStrictEqual(copy, values.read(was!)) ? values.read(is) : copy;
  }
  return sends.map((planned) => {
    const { node, args = null } = planned.send.fields ?? {};
    if (!scene.shapes.node(graphPath, String(node))?.runsTools) return planned;
    if (planned.was && isFinished(planned.was.task)) return planned;
    const input = mapLists(args, followed);
    return isDeepStrictEqual(input, args) ? planned : withInput(planned, input);
  });
}

/** Whether two inputs are for the same work, whatever has become of the conversation in them. */
export function isSameWork(values: Values, first: Hash | undefined, second: Hash | undefined): boolean {
  if (first === undefined || second === undefined) return first === second;
  const [a, b] = [first, second].map((input) => mapLists(values.read(input), () => null));
  return isDeepStrictEqual(a, b);
}
