/** Builds an error again from its record, so that a handler or a retry policy takes it as it did the real one. */
import type { CallVerdict } from "../../../protocol/runner/call-gate";
import { instancesOf } from "./internals/instances";

const prototypes = new Map<string, object>([["Error", Error.prototype]]);

export function actedError(message: string, { name, status }: CallVerdict["errorType"] = { name: "Error" }): Error {
  const error = Object.setPrototypeOf(new Error(message), prototypeNamed(name)) as Error;
  if (error.name !== name) error.name = name;
  error.stack = String(error);
  return status === undefined ? error : Object.assign(error, { status });
}

function prototypeNamed(name: string): object {
  if (!prototypes.has(name)) {
    const isIt = (each: Error): boolean => Object.hasOwn(each, "constructor") && each.constructor.name === name;
    prototypes.set(name, instancesOf(Error.prototype).find(isIt) ?? Error.prototype);
  }
  return prototypes.get(name)!;
}
