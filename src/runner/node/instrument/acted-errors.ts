/** Builds an error again from its record, so that a handler or a retry policy takes it as it did the real one. */
import { createRequire } from "node:module";
import type { CallVerdict } from "../../../protocol/runner/call-gate";
import type { JsonObject } from "../../../protocol/values";
import { usesImport } from "../loading/import-entry";
import { instancesOf } from "./internals/instances";

const prototypes = new Map<string, object>([["", Error.prototype]]);
/** By their names on record. LangChain's retry middleware goes by the last. */
const TELLING = new Map<string, string | symbol>([
  ...["code", "type", "status", "statusCode", "lc_error_code"].map((name) => [name, name] as const),
  ["retryable", Symbol.for("langchain.errors.retryable")],
]);
/** A longer text may hold anything. */
const CODE = /^[\w.-]{1,64}$/;

export function tellingFieldsOf(error: unknown): JsonObject | undefined {
  const fields = [...TELLING].flatMap(([name, key]) => {
    const value: unknown = Object.getOwnPropertyDescriptor(Object(error), key)?.value;
    const isCode = typeof value === "string" ? CODE.test(value) : typeof value === "boolean" || Number.isInteger(value);
    return isCode ? [[name, value]] : [];
  });
  return fields.length > 0 ? (Object.fromEntries(fields) as JsonObject) : undefined;
}

/** The names of its classes below `Error`. Each provider has a `RateLimitError`, under a base of its own. */
export function classOf(error: unknown): string | undefined {
  return error instanceof Error ? chainOf(Object.getPrototypeOf(error) as object) || undefined : undefined;
}

function chainOf(prototype: object): string {
  if (!(prototype instanceof Error)) return "";
  return `${prototype.constructor.name} ${chainOf(Object.getPrototypeOf(prototype) as object)}`.trim();
}

export function actedError(message: string, type: CallVerdict["errorType"] = { name: "Error" }): Error {
  const { name, errorClass = "", errorFields = {}, status } = type;
  if (errorClass === "DOMException") return new DOMException(message, name);
  if (!prototypes.has(errorClass)) {
    const isIt = (each: Error): boolean => Object.hasOwn(each, "constructor") && chainOf(each) === errorClass;
    const copies = instancesOf(Error.prototype).filter(isIt);
    // A package may be loaded both by `require` and by `import`, and the graph knows one set of its classes.
    const own = copies.length > 1 && copies.find((copy) => isRequired(copy.constructor) !== usesImport());
    prototypes.set(errorClass, own || (copies[0] ?? Error.prototype));
  }
  const error = Object.setPrototypeOf(new Error(message), prototypes.get(errorClass)!) as Error;
  if (error.name !== name) Reflect.defineProperty(error, "name", { value: name, writable: true, configurable: true });
  error.stack = String(error);
  if (status !== undefined) Reflect.set(error, "status", status);
  for (const [field, key] of TELLING) if (field in errorFields) Reflect.set(error, key, errorFields[field]);
  return error;
}

function isRequired(kind: { name: string }): boolean {
  return Object.values(createRequire(__filename).cache).some(
    (module) => Object.getOwnPropertyDescriptor(Object(module?.exports), kind.name)?.value === kind,
  );
}
