/** Evaluates watches and conditions on a copy of the state. */
import { runInNewContext } from "node:vm";
import { UserError } from "../../../protocol/errors";
import type { RunnerParams, RunnerResult } from "../../../protocol/runner/methods";
import { mapValues } from "../../../values/forms";
import { Decoder } from "../values/decode";
import { encodeInline } from "../values/encode";
import type { Libraries } from "../loading/libraries";
import { EXPRESSION_TIME_LIMIT_MS } from "../../../protocol/limits";

export function evaluate(libraries: Libraries, params: RunnerParams<"evaluate">): RunnerResult<"evaluate"> {
  const decoder = new Decoder(libraries, params.blobs, "copy");
  const state = mapValues(params.state, (hash) => decoder.load(hash));
  try {
    // The state's dates, maps and sets are this realm's, and `instanceof` should say so.
    const globals = { state, Date, Map, Set };
    const code = `(${params.expression.replace(/;\s*$/, "")}\n)`;
    const result: unknown = runInNewContext(code, globals, { timeout: EXPRESSION_TIME_LIMIT_MS });
    return { result: encodeInline(result), truthy: Boolean(result) };
  } catch (error) {
    throw new UserError("expression", String(error));
  }
}
