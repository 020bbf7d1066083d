/** Has LangGraph judge a call's context, as it does before it runs anything. */
import { messageOf } from "../../../../protocol/errors";
import type { RunnerResult } from "../../../../protocol/runner/methods";

interface Validating {
  _validateContext?(context: unknown): Promise<unknown>;
}

interface Refusal {
  issues?: { path: (string | number)[]; message: string }[];
}

export async function checkContext(
  graph: object,
  { context, configurable }: { context?: unknown; configurable?: unknown },
): Promise<RunnerResult<"checkContext">> {
  // For a call with no context, LangGraph holds `configurable` against the schema.
  const [part, given] = context === undefined ? ["configurable", configurable] : ["context", context];
  try {
    await (graph as Validating)._validateContext?.(given);
    return { problems: [] };
  } catch (error) {
    const { issues = [{ path: [], message: messageOf(error) }] } = Object(error) as Refusal;
    return { problems: issues.map(({ path, message }) => ({ path: [part, ...path], message })) };
  }
}
