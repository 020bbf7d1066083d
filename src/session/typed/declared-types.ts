/** Asks the runner, which alone has the user's classes and schemas. Where it cannot answer, the user goes on. */
import { messageOf } from "../../protocol/errors";
import type { ConformParams, ConformResult } from "../../protocol/runner/conform";
import type { Fields } from "../../protocol/values";
import type { Target } from "../targets/target";
import { within } from "../within";
import { typedErrors } from "./errors";

/** A validator may hang, or a node beside the stop may keep the process busy. */
const PATIENCE_SECONDS = 5;

/** The keys that now have their declared types. Throws for a value against its type. */
export async function conformedBy(
  target: Target,
  params: ConformParams,
  tell: (text: string) => void,
): Promise<Fields> {
  const unchecked = (cause: string): ConformResult => {
    const keys = Object.keys(params.changed).join(", ");
    tell(`Any type that the code declares for ${keys} was neither checked nor applied. ${cause}`);
    return { values: {} };
  };
  const { values, problem } = await ask(target, params).catch((error: unknown) => unchecked(messageOf(error)));
  if (problem) throw typedErrors.againstSchema(problem.path, problem.message);
  if (!values) unchecked("This subgraph is known only once the node that calls it has run in this process.");
  return values ?? {};
}

async function ask(target: Target, params: ConformParams): Promise<ConformResult> {
  const runner = target.liveRunner ?? (await target.runner());
  const result = await within(PATIENCE_SECONDS * 1000, runner.request("conform", params));
  if (!result) throw new Error(`The graph's process did not answer in ${PATIENCE_SECONDS} seconds.`);
  return result;
}
