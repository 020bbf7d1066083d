/** A task's store operations and custom events. */
import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import { itemName, type CustomEventView, type StoreOperationView } from "../../src/protocol/client/activity";
import type { TaskView } from "../../src/protocol/client/views";
import { counted, number } from "../../src/protocol/counted";
import type { Json, JsonObject } from "../../src/protocol/values";
import { Disclosure, LinkButton, Paged } from "../shared/controls";
import { Loaded } from "../shared/feedback";
import { oneLine } from "../shared/format";
import { JsonRow, JsonTree, TreeRow } from "../shared/json-tree";
import { useRequest } from "../shared/use-request";

/** The step whose tasks are shown: the one that made the checkpoint, or the one that is pending there. */
export interface StepPlace {
  checkpointId: string;
  pending?: boolean;
}

/** Progress is read from its end. */
const NEWEST_EVENTS = 8;

type Entry = Pick<CustomEventView, "index" | "isRestart">;

function Entries<Item extends Entry>({ items, row }: { items: Item[]; row(item: Item): VNode }): VNode {
  return (
    <Paged items={items}>
      {(item, at) => {
        const skipped = at > 0 ? item.index - items[at - 1]!.index - 1 : 0;
        return (
          <Fragment key={item.index}>
            {skipped > 0 && <div class="muted small">… and {number(skipped)} in between</div>}
            {item.isRestart && <div class="muted small">The task began again</div>}
            {row(item)}
          </Fragment>
        );
      }}
    </Paged>
  );
}

function outcomeOf({ operation, value, error }: StoreOperationView): string {
  if (error !== undefined) return oneLine(error);
  if (value === undefined) return operation === "delete" ? "deleted" : "nothing";
  const isList = operation !== "get" && operation !== "put" && Array.isArray(value);
  return isList ? counted(value.length, operation === "search" ? "item" : "namespace") : oneLine(value);
}

function Operation({ entry }: { entry: StoreOperationView }): VNode {
  const { operation, value, options, before, error } = entry;
  const valueName = operation === "put" ? "value" : "found";
  const parts = Object.entries({ error, asked: options, [valueName]: value, replaced: before ?? undefined });
  const details = Object.fromEntries(parts.filter(([, part]) => part !== undefined)) as JsonObject;
  const shown: Json = Object.keys(details).join() === valueName ? value! : details;
  const type = error !== undefined ? "error" : value === undefined ? "absent" : "object";
  return (
    <TreeRow name={`${operation} ${itemName(entry)}`.trim()} preview={outcomeOf(entry)} type={type}>
      {Object.keys(details).length > 0 && <JsonTree value={shown} />}
    </TreeRow>
  );
}

function Events({ events }: { events: CustomEventView[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? events : events.slice(-NEWEST_EVENTS);
  return (
    <>
      {shown.length < events.length && <LinkButton onClick={() => setShowsAll(true)}>Show from the first</LinkButton>}
      <Entries
        items={shown}
        row={({ index, name, data }) => <JsonRow name={`${number(index + 1)} ${name ?? ""}`.trim()} value={data} />}
      />
    </>
  );
}

function Fetched({ task, step, kind }: { task: TaskView; step: StepPlace; kind: "events" | "storeOperations" }): VNode {
  const answer = useRequest("langgraph/activity", { ...step, taskId: task.id }, `${task[kind]} ${task.status}`);
  return (
    <Loaded answer={answer} what={kind === "events" ? "the events" : "the store operations"}>
      {({ tasks: [found] }) =>
        kind === "events" ? (
          <Events events={found?.events ?? []} />
        ) : (
          <Entries items={found?.storeOperations ?? []} row={(entry) => <Operation entry={entry} />} />
        )
      }
    </Loaded>
  );
}

export function Activity({ task, step, startOpen }: { task: TaskView; step: StepPlace; startOpen: boolean }): VNode {
  const list = (kind: "events" | "storeOperations", noun: string): VNode | null =>
    task[kind] ? (
      <Disclosure
        class="part"
        title={<span class="muted small">{counted(task[kind], noun)}</span>}
        startOpen={startOpen}
      >
        <Fetched task={task} step={step} kind={kind} />
      </Disclosure>
    ) : null;
  return (
    <>
      {list("storeOperations", "store operation")}
      {list("events", "event")}
    </>
  );
}
