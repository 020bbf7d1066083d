/** Stands in for the terminal: what user code reads from it, the host asks the user. */
import { UserError } from "../../../protocol/errors";
import type { SourceLocation } from "../../../protocol/graph";

type Guard = (read: { secret: boolean }) => void;

const guards: Guard[] = [];

/** The user cancelled the question, or the client cannot ask. */
export class Unanswered extends UserError {
  constructor(message: string, source?: SourceLocation) {
    super("unanswered", message, source);
  }
}

/** The guard is called before each read, in the reader's context. If it throws, nobody is asked and the read fails with that. */
export function onTerminalRead(guard: Guard): void {
  guards.push(guard);
}
