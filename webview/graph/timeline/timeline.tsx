/** The thread as the story of its runs, with a box to search it. A click or an arrow key moves the cursor. */
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Empty, Loaded } from "../../shared/feedback";
import { parseQuery } from "./filter";
import { outlineOf } from "./outline";
import { RowList } from "./row-list";
import "./rows.css";
import { SearchBox } from "./search-box";
import { SearchSummary } from "./search-summary";
import "./timeline.css";
import type { History } from "./use-history";
import { useRows } from "./use-rows";
import { useSearch } from "./use-search";
import { forgetView, pick, typed } from "./view";

const NOTHING = outlineOf([]);

export function Timeline({ history: { answer, outline = NOTHING } }: { history: History }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const isEmpty = outline.items.length === 0;
  const query = useMemo(() => parseQuery(typed.value), [typed.value]);
  const search = useSearch(query?.text ?? "", outline);
  const shown = useRows(outline, query, search.found);
  useLayoutEffect(() => forgetView, []);

  function toRows(): void {
    const first = shown.rows.find(({ hits }) => hits);
    if (first) pick(first.item);
    scroller.current?.focus();
  }

  return (
    <section class="timeline" aria-label="Timeline">
      <header class="line">
        <h2>Timeline</h2>
        <SearchBox outline={outline} toRows={toRows} />
      </header>
      {isEmpty && (
        <Loaded answer={answer} what="the timeline">
          {() => <Empty>No checkpoints yet. Send an input below, and each step will appear here.</Empty>}
        </Loaded>
      )}
      {query && !isEmpty && <SearchSummary query={query} search={search} rows={shown.rows} />}
      {shown.rows.length > 0 && <RowList {...shown} scroller={scroller} searched={query?.text} />}
    </section>
  );
}
