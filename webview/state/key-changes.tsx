/** The difference between two states, by key and by message. */
import type { VNode } from "preact";
import type { Differences, KeyChange } from "../../src/protocol/client/history";
import type { Message } from "../../src/protocol/client/views";
import { counted } from "../../src/protocol/counted";
import { isCut } from "../../src/protocol/embedded";
import type { Json } from "../../src/protocol/values";
import { Paged } from "../shared/controls";
import { visible } from "../shared/format";
import { DifferenceList, Side } from "./differences";
import { Brief, roleOf } from "./messages/brief";

/** A change that is not `detailed` has only its two sides. */
function Edit({ before, after, differences }: { before: Json; after: Json; differences?: Differences }): VNode {
  return <DifferenceList differences={differences ?? { places: [{ path: [], before, after }], total: 1 }} />;
}

function EditedMessage(edit: { before: Message; after: Message; differences?: Differences }): VNode {
  return (
    <div class="brief">
      <div class="line small">
        <strong>{roleOf(edit.after)}</strong> <span class="muted clip">changed</span>
      </div>
      <Edit {...edit} />
    </div>
  );
}

function summaryOf(change: KeyChange): string {
  const places = change.differences?.[0]?.total ?? 0;
  if (change.kind !== "messages") return places > 1 ? `changed in ${counted(places, "place")}` : change.kind;
  const { added, removed, changed } = change;
  const counts = Object.entries({ added, removed, changed }).filter(([, list]) => list.length > 0);
  return counts.map(([verb, { length }]) => `${counted(length, "message")} ${verb}`).join(", ") || "reordered";
}

function isShownInPart(change: KeyChange): boolean {
  if (!change.abbreviated) return false;
  if (change.kind === "messages") return isCut(change.added) || isCut(change.removed);
  if (change.kind !== "changed") return isCut(change.kind === "added" ? change.after : change.before);
  return change.differences?.[0]?.places.some(({ before = null, after = null }) => isCut([before, after])) ?? true;
}

function Change({ change }: { change: KeyChange }): VNode {
  return (
    <div class="change" role="group" aria-label={`Change of ${change.key}`}>
      <div class="change-title">
        <span class="tree-key">{visible(change.key)}</span>
        <span class="muted small">{summaryOf(change)}</span>
      </div>
      {change.kind === "messages" ? (
        <>
          <Paged items={change.removed}>{(message) => <Brief message={message} change="removed" />}</Paged>
          <Paged items={change.changed}>
            {(edit, at) => <EditedMessage {...edit} differences={change.differences?.[at]} />}
          </Paged>
          <Paged items={change.added}>{(message) => <Brief message={message} change="added" />}</Paged>
        </>
      ) : change.kind === "changed" ? (
        <Edit before={change.before} after={change.after} differences={change.differences?.[0]} />
      ) : (
        <Side value={change.kind === "added" ? change.after : change.before} change={change.kind} />
      )}
      {isShownInPart(change) && (
        <p class="muted small">Long values are cut here. The diff editor compares them whole.</p>
      )}
    </div>
  );
}

/** `none` is said when nothing differs. */
export function KeyChanges({ changes, none }: { changes: KeyChange[]; none: string }): VNode {
  if (changes.length === 0) return <p class="muted">{none}</p>;
  return <Paged items={changes}>{(change) => <Change key={change.key} change={change} />}</Paged>;
}
