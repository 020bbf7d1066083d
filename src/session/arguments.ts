/** Checks what a front end was given. */
import type * as z from "zod";
import { sessionErrors } from "./errors";

export function checked<Schema extends z.ZodType>(request: string, schema: Schema, args: unknown): z.output<Schema> {
  const result = schema.safeParse(args ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${path.length ? `"${path.join(".")}": ` : ""}${message}`,
  );
  throw sessionErrors.badArguments(request, problems);
}
