/** The long-term store as it was at the cursor, and the edits of its items. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { itemName, type StoreView } from "../../src/protocol/client/activity";
import type { StoreItem } from "../../src/protocol/runner/events";
import type { Json } from "../../src/protocol/values";
import { LinkButton, Paged, ToolButton } from "../shared/controls";
import { Loaded, Notice } from "../shared/feedback";
import { visible } from "../shared/format";
import { act, call } from "../shared/host";
import { isTypedObject } from "../shared/json";
import { JsonRow, TreeRow } from "../shared/json-tree";
import { Revealed } from "../shared/revealed";
import { running, status } from "../shared/session";
import { useRequest } from "../shared/use-request";
import { Editor, startEditing } from "./editing";

const FOR_GOOD = "It changes your store at once, with no Undo.";

interface ItemProps {
  item: StoreItem;
  checkpointId: string;
  isOwn: boolean;
  changed(): void;
}

const keyOf = ({ namespace, key }: Pick<StoreItem, "namespace" | "key">): string => JSON.stringify([namespace, key]);

function EditableItem({ item, checkpointId, isOwn, changed }: ItemProps): VNode {
  const [isAsking, setIsAsking] = useState(false);
  const [name, place] = [visible(itemName(item)), `store ${keyOf(item)}`];
  const address = { checkpointId, namespace: item.namespace, key: item.key };
  async function save(value: Json): Promise<void> {
    if (!isTypedObject(value)) throw new Error("An item must be a JSON object.");
    await call("langgraph/putStoreItem", { ...address, value }).then(changed);
  }
  function remove(): void {
    setIsAsking(false);
    void act("langgraph/deleteStoreItem", address).then(changed);
  }
  const edit = (): void =>
    startEditing({ place, checkpointId, save, consequence: isOwn ? FOR_GOOD : undefined }, item.value);
  const trailing = (
    <span class="hover-actions">
      <ToolButton icon="edit" label={`Edit ${name}`} disabled={running.value} onClick={edit} />
      <ToolButton
        icon="trash"
        label={`Delete ${name}`}
        disabled={running.value}
        onClick={isOwn ? () => setIsAsking(!isAsking) : remove}
      />
    </span>
  );
  const attached = (
    <>
      <Editor place={place} label={`Value of ${name}`} />
      {isAsking && (
        <Revealed>
          <Notice kind="warning" label={`Delete ${name}?`} onDismiss={() => setIsAsking(false)}>
            {FOR_GOOD} <LinkButton onClick={remove}>Delete it</LinkButton>
          </Notice>
        </Revealed>
      )}
    </>
  );
  return <JsonRow name={itemName(item)} value={item.value} trailing={trailing} attached={attached} />;
}

function Items({ items, editing }: { items: StoreItem[]; editing?: Omit<ItemProps, "item"> }): VNode {
  return (
    <Paged items={items}>
      {(item) =>
        item.value === null ? (
          <TreeRow key={keyOf(item)} name={itemName(item)} preview="deleted" type="absent" />
        ) : editing ? (
          <EditableItem key={keyOf(item)} item={item} {...editing} />
        ) : (
          <JsonRow key={keyOf(item)} name={itemName(item)} value={item.value} />
        )
      }
    </Paged>
  );
}

function aboutOf({ supplied, isPast, isInMemory, isFromRecord }: StoreView): string {
  if (supplied && isPast) return "As it was here. Running from here takes back this thread's later writes.";
  if (supplied) return "The graph has no store, so the debugger keeps this one. It follows the branch that runs.";
  const sentences = [
    "This is your own store, and a rewind never rolls it back.",
    isFromRecord && "The application is out of reach, so only what this thread read and wrote is listed.",
    isPast && !isFromRecord && "It is shown as it was here, as far as this thread saw it.",
    isInMemory && "It is in memory, so a reload drops what was written to it.",
  ];
  return sentences.filter(Boolean).join(" ");
}

export function Store({ checkpointId }: { checkpointId: string }): VNode {
  const answer = useRequest("langgraph/store", { checkpointId }, status.value);
  return (
    <Loaded answer={answer} what="the store">
      {(view) => {
        const { supplied, items, isPast, isFromRecord, changedSince, unknown = [] } = view;
        const editing = { checkpointId: answer.input!.checkpointId!, isOwn: !supplied, changed: answer.retry };
        return (
          <>
            <p class="muted small note">{aboutOf(view)}</p>
            {items.length + unknown.length === 0 && <p class="muted note">It {isPast ? "had" : "has"} no items.</p>}
            <Items items={items} editing={supplied || !(isPast ?? isFromRecord) ? editing : undefined} />
            <Paged items={unknown}>
              {(item) => <TreeRow key={keyOf(item)} name={itemName(item)} preview="not known" type="absent" />}
            </Paged>
            {changedSince && (
              <div class="part" role="group" aria-label="Changed since">
                <div class="muted small">
                  Changed since{supplied && " by other threads"}. A run from here finds these:
                </div>
                <Items items={changedSince} editing={supplied ? undefined : editing} />
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
