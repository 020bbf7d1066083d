/** Looks at the user's objects without running their code. */
import { types } from "node:util";

/** Stands for what a getter would give. */
export const GETTER = Symbol("getter");

/** A proxy among its prototypes gets the reads of all that it lacks. */
export function isProxied(value: unknown): boolean {
  for (let at = value; Object(at) === at; at = Object.getPrototypeOf(at)) if (types.isProxy(at)) return true;
  return false;
}

/** Not a text, a list or bytes, which have a key for each item, and not a proxy. */
export function hasPlainKeys(value: unknown): value is object {
  if (typeof value !== "object" || value === null || isProxied(value)) return false;
  return !Array.isArray(value) && !ArrayBuffer.isView(value) && !types.isBoxedPrimitive(value);
}

export function heldAt(value: object, key: string): unknown {
  const descriptor = Object.getOwnPropertyDescriptor(value, key);
  return descriptor?.get ? GETTER : descriptor?.value;
}

export function heldEntries(value: object): [string, unknown][] {
  return Object.keys(value).map((key) => [key, heldAt(value, key)]);
}
