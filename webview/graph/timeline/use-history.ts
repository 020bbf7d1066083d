/** A thread's checkpoints: read once, then kept current from events. */
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { HistoryEntry } from "../../../src/protocol/client/history";
import type { Status } from "../../../src/protocol/client/status";
import { onEvent } from "../../shared/session";
import { useRequest, type Answer } from "../../shared/use-request";
import { outlineOf, type Outline } from "./outline";

export interface History {
  answer: Answer<"langgraph/history">;
  /** `undefined` until the checkpoints have been read. */
  outline?: Outline;
}

export function useHistory({ threadId, cursorId, phase }: Status): History {
  const answer = useRequest("langgraph/history", { threadId });
  const read = answer.input?.threadId === threadId ? answer.body?.checkpoints : undefined;
  const announced = useMemo(() => new Map<string, HistoryEntry>(), [threadId]);
  const [announcements, setAnnouncements] = useState(0);

  useLayoutEffect(
    () =>
      onEvent(({ name, body }) => {
        if (name !== "langgraph/checkpoint" && name !== "langgraph/checkpointChanged") return;
        announced.set(body.id, body);
        setAnnouncements((count) => count + 1);
      }),
    [announced],
  );

  const known = useMemo(() => read && new Map(read.map((entry) => [entry.id, entry])), [read]);
  const outline = useMemo(() => {
    if (!known) return undefined;
    for (const entry of announced.values()) known.set(entry.id, entry);
    return outlineOf([...known.values()]);
  }, [known, announcements]);

  // Checkpoints can also come without an event, as when another window wrote them.
  const missing = phase === "stopped" && known && !known.has(cursorId!);
  useLayoutEffect(() => void (missing && answer.retry()), [missing, cursorId]);

  return { answer, outline };
}
