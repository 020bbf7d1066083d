/** Keeps the values that no checkpoint can rebuild, so that this process can put them back after an edit or a rewind. */
import { randomUUID } from "node:crypto";

const processMark = randomUUID().slice(0, 8);
const handles = new Map<unknown, string>();
const values = new Map<string, unknown>();

export function handleOf(value: unknown): string {
  let handle = handles.get(value);
  if (handle === undefined) {
    handle = `${processMark}:${handles.size}`;
    handles.set(value, handle);
    values.set(handle, value);
  }
  return handle;
}

/** Nothing, if another process made the handle. */
export function liveValue(handle: unknown): unknown {
  return typeof handle === "string" ? values.get(handle) : undefined;
}
