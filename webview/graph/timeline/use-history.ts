/** A thread's checkpoints: read once, then kept current from events. */
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { HistoryEntry, Status } from "../../../src/protocol/client/views";
import { onEvent } from "../../shared/session";
import { useRequest, type Answer } from "../../shared/use-request";

export interface History {
  answer: Answer<"langgraph/history">;
  /** Oldest first. `undefined` until they have been read. */
  entries?: HistoryEntry[];
}

export function useHistory({ threadId, cursorId, phase }: Status): History {
  const answer = useRequest("langgraph/history", { threadId });
  const read = answer.input?.threadId === threadId ? answer.body?.checkpoints : undefined;
  const announced = useMemo(() => new Map<string, HistoryEntry>(), [threadId]);
  const [announcements, setAnnouncements] = useState(0);

  useLayoutEffect(
    () =>
      onEvent(({ name, body }) => {
        if (name !== "langgraph/checkpoint") return;
        announced.set(body.id, body);
        setAnnouncements((count) => count + 1);
      }),
    [announced],
  );

  const entries = useMemo(
    () => read && [...new Map([...read.map((entry) => [entry.id, entry] as const), ...announced]).values()],
    [read, announcements],
  );

  // Checkpoints can also come without an event, as when another window wrote them.
  const missing = phase === "stopped" && entries?.every((entry) => entry.id !== cursorId);
  useLayoutEffect(() => void (missing && answer.retry()), [missing, cursorId]);

  return { answer, entries };
}
