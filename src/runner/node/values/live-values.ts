/** Keeps the values that no checkpoint can rebuild, so that this process can put them back after an edit or a rewind. */
import { randomUUID } from "node:crypto";

const processMark = randomUUID().slice(0, 8);
const objects = new WeakMap<object, string>();
const symbols = new Map<unknown, string>();
const values = new Map<string, unknown>();
let made = 0;
let mostKept = Infinity;

/** For an application, which makes new ones for as long as it runs. */
export function keepAtMost(count: number): void {
  mostKept = count;
}

export function handleOf(value: unknown): string {
  const handles = (Object(value) === value ? objects : symbols) as typeof symbols;
  const handle = handles.get(value) ?? `${processMark}:${made++}`;
  handles.set(value, handle);
  values.set(handle, value);
  if (values.size > mostKept) {
    const [oldest, dropped] = values.entries().next().value!;
    values.delete(oldest);
    symbols.delete(dropped);
  }
  return handle;
}

/** Nothing, if another process made the handle. */
export function liveValue(handle: unknown): unknown {
  return typeof handle === "string" ? values.get(handle) : undefined;
}
