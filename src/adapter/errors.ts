/** Why the adapter refuses a request. */
import * as z from "zod";
import { UserError } from "../protocol/errors";

export const adapterErrors = {
  unknownRequest: (command: string) => new UserError("unknown-request", `The request "${command}" is not supported.`),
  notLaunched: () =>
    new UserError("not-launched", "No graph is loaded yet. Send a launch request, and wait for its response."),
  notConfigured: () => new UserError("not-configured", "Nothing runs before configurationDone. Send that first."),
  launchedTwice: () => new UserError("launched-twice", "This session already has a graph. Start another session."),
  staleVariable: () =>
    new UserError("stale-variable", "That variable is from an earlier stop. Ask for the scopes again."),
  readOnlyVariable: () =>
    new UserError("read-only-variable", "Only the state at the cursor can be edited. Change it under State."),
  valueNotJson: (cause: string) =>
    new UserError("value-not-json", `The value is not JSON (${cause}). Put a text in double quotes, as in "hello".`),
  noError: () => new UserError("no-error", "Nothing has failed at the cursor."),
};

export function checked<Schema extends z.ZodType>(command: string, schema: Schema, args: unknown): z.output<Schema> {
  const result = schema.safeParse(args ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${path.length ? `"${path.join(".")}": ` : ""}${message}`,
  );
  throw new UserError("bad-arguments", `Cannot use these arguments of ${command}. Correct ${problems.join("; ")}.`);
}
