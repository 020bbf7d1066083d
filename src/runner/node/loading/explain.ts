/** Turns whatever was thrown while loading into a message with the cause and the next step. */
import { UserError } from "../../../protocol/errors";
import { sourceLocation } from "../../../protocol/graph";
import { errors } from "./errors";
import { describeError } from "./locations";

export function explain(error: unknown, file: string, warnings: string[]): UserError {
  const { code, message, source } = causeOf(error, file);
  return new UserError(code, [message, ...warnings].join("\n"), source);
}

function causeOf(error: unknown, file: string): UserError {
  if (error instanceof UserError) return error;
  const fields = Object(error) as { code?: unknown; source?: unknown; importFailure?: unknown };
  const described = describeError(error);
  const source = sourceLocation.safeParse(fields.source).data ?? described.source;
  if (typeof fields.importFailure === "string") return new UserError("missing-package", fields.importFailure, source);
  if (fields.code === "syntax") return new UserError("syntax", described.message, source);
  const specifier = /^Cannot find module '(.+)'/.exec(described.message)?.[1];
  if (specifier && source) return errors.missingImport(specifier, source);
  return errors.threw(file, `${described.name}: ${described.message}`, source);
}
