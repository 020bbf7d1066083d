/**
 * A deep agent keeps its whole conversation, and sends the model a summary and the messages from a stored index on. That
 * index follows an edit, or a removal would hide later messages from the model, even the next question.
 */
import { MADE_UP_ID } from "../../protocol/names";
import type { Hash } from "../../protocol/values";
import { fieldsOf, mapValues } from "../../values/forms";
import { entriesOf, type Entry } from "../conversation";
import { checkpointOf, type Scene } from "../scene";
import type { Change, Draft } from "./draft";
import { withMembers } from "./members";

const SUMMARIES = [
  { key: "_summarization_event", cutoff: "cutoff_index", indexes: ["cutoff_index", "created_at_index"] },
  { key: "_summarizationEvent", cutoff: "cutoffIndex", indexes: ["cutoffIndex"] },
];

export function withSummaryFollowed(scene: Scene, draft: Draft, change: Change, tell: (text: string) => void): Change {
  const { values } = draft;
  const stored = scene.thread.channelsOf(checkpointOf(scene));
  const edited = { ...stored, ...change.channels };
  const summary = SUMMARIES.find(({ key }) => stored[key] !== undefined && stored[key] === edited[key]);
  if (!summary || change.restores !== undefined || edited.messages === stored.messages) return change;
  const event = values.read(stored[summary.key]!);
  const fields = fieldsOf(event);
  const cutoff = fields?.[summary.cutoff];
  if (!fields || typeof cutoff !== "number") return change;

  const entriesIn = (hash: Hash | undefined): Entry[] => entriesOf(values, values.items(hash) ?? []);
  const [before, after] = [entriesIn(stored.messages), entriesIn(edited.messages)];
  const origins = originsOf(before, after);
  const covered = movedIndex(origins, cutoff);
  if (covered === 0) {
    tell("The messages that the agent had summarised are gone, and so is their summary.");
    return { ...change, channels: { ...change.channels, [summary.key]: undefined } };
  }
  if (covered !== cutoff || after.slice(0, covered).some(({ hash }, at) => hash !== before[at]?.hash)) {
    tell(
      `The model gets a summary in place of the first ${covered === 1 ? "message" : `${covered} messages`}, ` +
        `so it will not see a change there. To change the summary, edit ${summary.key}.`,
    );
  }
  const moved = mapValues(fields, (field, name) =>
    summary.indexes.includes(name) && typeof field === "number" ? movedIndex(origins, field) : field,
  );
  return { ...change, channels: { ...change.channels, [summary.key]: draft.addValue(withMembers(event, moved)) } };
}

/** Each message's index before the edit, or nothing for a new one. A made-up id changes with its message's content. */
function originsOf(before: Entry[], after: Entry[]): (number | undefined)[] {
  const indexes = new Map(before.map(({ id }, at) => [id, at]));
  const isInPlace = (at: number): boolean => before.length === after.length && before[at]!.id.startsWith(MADE_UP_ID);
  return after.map(({ id }, at) => indexes.get(id) ?? (isInPlace(at) ? at : undefined));
}

/** As early as it can be, so that no message that was after it, or is new beside it, ends up before it. */
function movedIndex(origins: (number | undefined)[], index: number): number {
  const firstLater = origins.findIndex((origin) => origin !== undefined && origin >= index);
  const earlier = firstLater < 0 ? origins : origins.slice(0, firstLater);
  return earlier.findLastIndex((origin) => origin !== undefined) + 1;
}
