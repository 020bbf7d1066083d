/** A step's store operations and custom events, a line each. */
import { itemName } from "../../protocol/client/activity";
import type { Hash } from "../../protocol/values";
import type { ActivityLog, StoreOperationRecord, TaskRecord } from "../../store/records";

type Read = (hash: Hash) => string;

/** Of each task and kind, at either end. */
const MOST_LINES = 10;

export function storeLines({ name, storeOperations }: TaskRecord, read: Read): string[] {
  return linesOf(storeOperations, (operation) => operationLine(operation, read)).map((line) => `${name}: ${line}`);
}

export function eventLines({ name, events }: TaskRecord, read: Read): string[] {
  const lines = linesOf(events, (event) => (event.name === undefined ? "" : `${event.name} `) + read(event.data));
  return lines.map((line) => `${name}: ${line}`);
}

function operationLine(record: StoreOperationRecord, read: Read): string {
  const { operation, options, value, before, error } = record;
  const asked = [operation, itemName(record), options && read(options)].filter(Boolean).join(" ");
  if (error !== undefined) return `${asked} threw ${error}`;
  const replaced = before ? `, was ${read(before)}` : "";
  if (operation === "delete") return asked + replaced;
  return `${asked} ${operation === "put" ? "=" : "→"} ${value === undefined ? "nothing" : read(value)}${replaced}`;
}

function linesOf<Entry extends { index: number }>(
  { entries, restarts = [] }: ActivityLog<Entry> = { entries: [] },
  lineOf: (entry: Entry) => string,
): string[] {
  const shown = entries.filter((_, at) => at < MOST_LINES || at >= entries.length - MOST_LINES);
  return shown.flatMap((entry, at) => {
    const skipped = entry.index - (shown[at - 1]?.index ?? -1) - 1;
    return [
      ...(skipped > 0 ? [`… ${skipped} more`] : []),
      ...(restarts.includes(entry.index) ? ["(began again)"] : []),
      lineOf(entry),
    ];
  });
}
