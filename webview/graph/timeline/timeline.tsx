/** The thread's checkpoints as a branch tree. A click or an arrow key moves the cursor. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { HistoryEntry } from "../../../src/protocol/client/views";
import { Empty, Loaded } from "../../shared/feedback";
import { counted } from "../../shared/format";
import { act } from "../../shared/host";
import { latestOnly } from "../../shared/latest-only";
import { cursorId, running, status } from "../../shared/session";
import { useVirtualList } from "../../shared/use-virtual-list";
import { ancestry, layOutBranches } from "./branch-layout";
import { CheckpointRow } from "./checkpoint-row";
import { ROW_HEIGHT } from "./rails";
import "./timeline.css";
import type { History } from "./use-history";

const PAGE_ROWS = 15;

/** Where the user has asked to go. The selection shows it at once, and the cursor catches up. */
const wantedId = signal<string>();

const moveCursor = latestOnly<string>(async (checkpointId, isStale) => {
  const moved = await act("langgraph/rewind", { stopId: status.peek()?.stopId, checkpointId });
  // A command's events follow its answer, and the next rewind must name the stop that this one has made.
  if (moved) await act("langgraph/status", {});
  if (!isStale()) wantedId.value = undefined;
});

function rewind(checkpointId: string): void {
  if (running.value || checkpointId === (wantedId.value ?? cursorId.value)) return;
  wantedId.value = checkpointId;
  moveCursor(checkpointId);
}

function Checkpoints({ entries }: { entries: HistoryEntry[] }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => layOutBranches(entries), [entries]);
  const list = useVirtualList(scroller, { count: rows.length, estimateSize: () => ROW_HEIGHT, overscan: 8 });
  const selectedId = wantedId.value ?? cursorId.value;
  const selected = useMemo(() => rows.findLastIndex((row) => row.entry.id === selectedId), [rows, selectedId]);
  const branch = useMemo(() => ancestry(rows, selectedId), [rows, selectedId]);
  useLayoutEffect(() => void (selected >= 0 && list.scrollToIndex(selected)), [selected, list.scrollRect?.height]);

  function scrub(event: KeyboardEvent): void {
    const moves = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -PAGE_ROWS,
      PageDown: PAGE_ROWS,
      Home: -Infinity,
      End: Infinity,
    };
    const move = (moves as Record<string, number>)[event.key];
    if (!move) return;
    event.preventDefault();
    scroller.current?.focus();
    rewind(rows[Math.max(0, Math.min(rows.length - 1, selected + move))]!.entry.id);
  }

  return (
    <div
      class="checkpoints"
      ref={scroller}
      role="grid"
      aria-label="Checkpoints. Arrow keys rewind."
      aria-rowcount={rows.length}
      aria-activedescendant={`checkpoint-${selected}`}
      tabIndex={0}
      onKeyDown={scrub}
    >
      <div role="rowgroup" style={{ height: `${list.getTotalSize()}px` }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index]!;
          const { id } = row.entry;
          return (
            <CheckpointRow
              key={id}
              row={row}
              index={index}
              top={start}
              selected={index === selected}
              onBranch={branch.has(id)}
              rewind={() => rewind(id)}
            />
          );
        })}
      </div>
    </div>
  );
}

export function Timeline({ history: { answer, entries = [] } }: { history: History }): VNode {
  return (
    <section class="timeline" aria-label="Timeline">
      <header class="line">
        <h2 class="grow">Timeline</h2>
        {entries.length > 0 && <span class="muted small">{counted(entries.length, "checkpoint")}</span>}
      </header>
      <Loaded answer={answer} what="the timeline">
        {() =>
          entries.length > 0 ? (
            <Checkpoints entries={entries} />
          ) : (
            <Empty>No checkpoints yet. Send an input below, and each step will appear here.</Empty>
          )
        }
      </Loaded>
    </section>
  );
}
