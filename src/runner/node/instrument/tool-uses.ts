/** The tool calls that the running code is inside of. */
import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";

const uses = new AsyncLocalStorage<string[]>();

/** The outermost comes first. */
export function useIdsHere(): string[] {
  return uses.getStore() ?? [];
}

export function asToolUse<Result>(work: () => Result): Result {
  return uses.run([...useIdsHere(), randomUUID()], work);
}
