/** Keeps the answer to a request up to date, without flooding the adapter during a fast run. */
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../../src/protocol/errors";
import type { RequestInput, RequestName, ResponseBodies } from "../../src/protocol/client/requests";
import type { CallInput } from "../../src/protocol/webview/messages";
import { call } from "./host";
import { latestOnly } from "./latest-only";
import { running } from "./session";

const PAUSE_DURING_RUN_MS = 120;

export interface Answer<Name extends RequestName> {
  /** The last answer stays until the next has come, so that nothing flickers. */
  body?: ResponseBodies[Name];
  /** What `body` answers. */
  input?: RequestInput<Name>;
  /** The `version` for which `body` was asked. */
  version?: unknown;
  error?: string;
  retry(): void;
}

/** Asks again when `input` or `version` changes. Without an input it asks nothing. */
export function useRequest<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name> | undefined,
  version?: unknown,
): Answer<Name> {
  const [answer, setAnswer] = useState<Omit<Answer<Name>, "retry">>({});
  const ask = useMemo(
    () =>
      latestOnly<{ input: RequestInput<Name>; version: unknown }>(async ({ input, version }, isStale) => {
        const outcome = await call(name, input as CallInput<Name>).then(
          (body) => ({ body: body as ResponseBodies[Name], input, version }),
          (error: unknown) => ({ error: messageOf(error) }),
        );
        // In a fast run every answer is overtaken, and showing none would freeze the view.
        if (!isStale() || (running.peek() && "body" in outcome)) setAnswer(outcome);
        if (isStale() && running.peek()) await new Promise((done) => setTimeout(done, PAUSE_DURING_RUN_MS));
      }),
    [name],
  );
  const retry = (): void => input && ask({ input, version });
  useLayoutEffect(retry, [JSON.stringify(input), version]);
  return { ...answer, retry };
}
