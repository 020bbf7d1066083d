/** A checkpoint's story. It is worked out from the records, so a thread of any age or source has one. */
import type { Happening, Story } from "../../../protocol/client/story";
import { UserError } from "../../../protocol/errors";
import { START } from "../../../protocol/names";
import type { CheckpointRecord } from "../../../store/records";
import type { Thread } from "../../../store/thread";
import { delegateOf } from "../../middleware";
import type { Shapes } from "../../shapes";
import { taskIn } from "../../task-index";
import { inputText, sentCall, sentText } from "./inputs";
import { routeText } from "./routes";
import { stepStory, unfinishedStory } from "./step";
import { line } from "./wording";

/** A record never changes, and nor does the step that made it. */
const known = new WeakMap<CheckpointRecord, Story>();

export function storyOf(thread: Thread, shapes: Shapes, record: CheckpointRecord): Story {
  let story = known.get(record);
  if (!story) {
    const told = unlessDamaged(() => pastOf(thread, shapes, record));
    story = { happenings: [], ...told, turnId: thread.turnOf(record.id)?.id };
    if (told) known.set(record, story);
  }
  const pendingFindings = thread.lastExecutionOf(record.id).findings?.length;
  return { ...story, unfinished: unfinishedAt(thread, record.id), pendingFindings };
}

export function unfinishedAt(thread: Thread, checkpointId: string): Story["unfinished"] {
  return unlessDamaged(() => unfinishedStory(thread, thread.lastExecutionOf(checkpointId)));
}

/** The timeline is the way to the checkpoints that are whole. A look at a damaged one says what is wrong. */
function unlessDamaged<Told>(tell: () => Told): Told | undefined {
  try {
    return tell();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function pastOf(thread: Thread, shapes: Shapes, record: CheckpointRecord): Story {
  if (record.source === "input") return { happenings: [], bookkeeping: true, ...beginningOf(thread, record) };
  const via = record.via === undefined ? undefined : thread.execution(record.via);
  const { happenings, more, isBookkeeping } = stepStory(thread, shapes, record, via);
  if (!via) return { happenings: [...happenings, ...editOf(thread, record, happenings.length > 0)], more };
  return { happenings, more, bookkeeping: (isBookkeeping && record.findings.length === 0) || undefined };
}

function editOf(thread: Thread, record: CheckpointRecord, changedState: boolean): Happening[] {
  const next = record.tasks.map(({ name }) => name);
  const before = record.parentId === null ? next : thread.checkpoint(record.parentId).tasks.map(({ name }) => name);
  if (record.forced || record.routed || next.join() !== before.join())
    return [{ kind: "route", text: routeText(next) }];
  return changedState || !record.summary ? [] : [{ kind: "value", text: line(record.summary) }];
}

function beginningOf(thread: Thread, record: CheckpointRecord): Pick<Story, "input" | "graphName"> {
  const values = thread.values.brief;
  const hash = record.outer ? thread.channelsOf(record)[START] : thread.turns.get(record.id)?.input;
  const input = hash === undefined ? undefined : inputText(values, values.read(hash));
  if (!record.outer) return { input };
  const { tasks } = thread.checkpoint(record.outer.checkpointId);
  const caller = taskIn(tasks, record.outer.taskId);
  const call = caller && sentCall(values, caller);
  const name = delegateOf(call?.name, call?.args) ?? record.graphName ?? call?.name;
  return {
    input: (caller && sentText(values, caller, tasks)) || input,
    graphName: name === undefined || name === record.graphPath.at(-1) ? undefined : line(name),
  };
}
