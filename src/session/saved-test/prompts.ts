/** The model calls of a task, as a saved test has them: each prompt as text, and its reply. */
import type { Hash, Json } from "../../protocol/values";
import type { CallRecord, TaskRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import { isObject, isTagged } from "../../values/forms";

/** Of the go that succeeded: a task's record also has the calls from before it failed or was interrupted. */
export function repliesOf(
  thread: Thread,
  { calls = [], attempts = 1 }: TaskRecord,
  written: (text: string) => string,
): { prompt: string[]; message: Hash }[] {
  const all = calls.flatMap((id) => thread.calls.get(id) ?? []);
  const asked = all
    .filter(({ callKind, output, executionId }) => {
      const isChat = callKind === "model" && output !== undefined && isTagged(thread.values.read(output));
      return isChat && executionId === all.at(-1)!.executionId;
    })
    .map((call) => {
      const prompt = [thread.values.shown(call.request?.messages ?? call.input)].flat().map(textOf).map(written);
      return { call, prompt, key: JSON.stringify(prompt) };
    });
  const isSuperseded = (each: (typeof asked)[number]): boolean =>
    attempts > 1 &&
    asked.findLast(({ key, call }) => key === each.key && modelOf(call) === modelOf(each.call)) !== each;
  // Identical prompts are answered in the order in which they start, and were recorded as they ended.
  return asked
    .filter((each) => !isSuperseded(each))
    .map((each, _index, kept) => ({ ...each, first: kept.findIndex(({ key }) => key === each.key) }))
    .sort((a, b) => a.first - b.first || orderOf(a.call) - orderOf(b.call))
    .map(({ prompt, call }) => ({ prompt, message: call.output! }));
}

function modelOf({ request, replyKey }: CallRecord): string | undefined {
  return request?.setup ?? replyKey;
}

function orderOf({ request, repeat }: CallRecord): number {
  return request?.order ?? repeat ?? 0;
}

/** The test's own helper writes a live message in the same way. */
function textOf(message: Json): string {
  const { type = "", content = "" } = isObject(message) ? message : { content: message };
  const texts = [content].flat().map((block) => (isObject(block) ? block.text : block));
  return `${String(type)}: ${texts.filter((part) => typeof part === "string").join("")}`;
}
