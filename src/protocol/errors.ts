/** The error that users are meant to read. Each folder lists its own in an `errors.ts`. */
import type { SourceLocation } from "./graph";

export class UserError extends Error {
  /** `message` names the cause and the next step. */
  constructor(
    readonly code: string,
    message: string,
    readonly source?: SourceLocation,
    /** What a client has to ask the user for, before it tries again. */
    readonly names?: string[],
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
