/** What one task asked of the long-term store, and the last event that it sent. */
import { itemName } from "../../../protocol/client/activity";
import { counted, number } from "../../../protocol/counted";
import type { CustomEventRecord, StoreOperationRecord, TaskRecord } from "../../../store/records";
import type { Values } from "../../../store/values";
import { contentOf, fieldsOf, isAbsent, isListNode } from "../../../values/forms";
import { countOf } from "../activity";
import type { Told } from "./state-changes";
import { line, plainText, valueText } from "./wording";

/** The state view has the rest. */
const MOST_OPERATIONS = 6;

export function activityBy(values: Values, { storeOperations, events }: TaskRecord): Told[] {
  const operations = storeOperations?.entries.slice(-MOST_OPERATIONS) ?? [];
  const told = operations.map((operation): Told => ({ kind: "store", ...operationText(values, operation) }));
  const untold = (countOf(storeOperations) ?? 0) - operations.length;
  if (untold > 0) told.push({ kind: "store", text: `and ${counted(untold, "earlier operation")}` });
  if (!events) return told;
  const [count, text] = [countOf(events)!, eventText(values, events.entries.at(-1)!)];
  return [...told, { kind: "event", text: count > 1 ? line(`${number(count)} events, the last: ${text}`) : text }];
}

export function eventText(values: Values, { name, data }: CustomEventRecord): string {
  return line((name === undefined ? "" : `${name}: `) + plainText(values, values.read(data)));
}

function operationText(values: Values, record: StoreOperationRecord): Pick<Told, "text" | "result" | "failed"> {
  const { operation, options, error } = record;
  const value = record.value === undefined ? undefined : values.read(record.value);
  const query = options === undefined ? undefined : fieldsOf(values.read(options))?.query;
  const given = operation === "put" ? value : query;
  const detail = given === undefined || isAbsent(given) ? "" : valueText(values, given);
  const text = line([operation, itemName(record), detail].filter(Boolean).join(" "));
  if (error !== undefined) return { text, result: line(error), failed: true };
  if (operation === "put" || operation === "delete") return { text };
  if (value === undefined) return { text, result: "nothing" };
  const found = contentOf(value);
  const isList = operation !== "get" && (Array.isArray(found) || isListNode(found));
  const noun = operation === "search" ? "item" : "namespace";
  return { text, result: isList ? counted(found.length, noun) : valueText(values, value) };
}
