/** The difference between two states, by key and by message. */
import type { VNode } from "preact";
import type { KeyChange, Message } from "../../src/protocol/client/views";
import { Paged } from "../shared/controls";
import { counted, visible } from "../shared/format";
import { Brief, roleOf } from "./messages/brief";
import { TextDiff } from "./text-diff";

function EditedMessage({ before, after }: { before: Message; after: Message }): VNode {
  const fields = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]),
  );
  return (
    <div class="brief">
      <div class="line small">
        <strong>{roleOf(after)}</strong> <span class="muted clip">changed: {visible(fields.join(", "))}</span>
      </div>
      {fields.map((field) => (
        <TextDiff key={field} before={before[field]} after={after[field]} />
      ))}
    </div>
  );
}

function summaryOf(change: KeyChange): string {
  if (change.kind !== "messages") return change.kind;
  const { added, removed, changed } = change;
  const counts = Object.entries({ added, removed, changed }).filter(([, list]) => list.length > 0);
  return counts.map(([verb, { length }]) => `${counted(length, "message")} ${verb}`).join(", ") || "reordered";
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
          <Paged items={change.changed}>{(edit) => <EditedMessage {...edit} />}</Paged>
          <Paged items={change.added}>{(message) => <Brief message={message} change="added" />}</Paged>
        </>
      ) : (
        <TextDiff
          before={"before" in change ? change.before : undefined}
          after={"after" in change ? change.after : undefined}
        />
      )}
      {change.abbreviated && <p class="muted small">Long values are cut here. The diff editor compares them whole.</p>}
    </div>
  );
}

/** `none` is said when nothing differs. */
export function KeyChanges({ changes, none }: { changes: KeyChange[]; none: string }): VNode {
  if (changes.length === 0) return <p class="muted">{none}</p>;
  return <Paged items={changes}>{(change) => <Change key={change.key} change={change} />}</Paged>;
}
