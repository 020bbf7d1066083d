/** The thread as the story of its runs, with a box to search it. A click or an arrow key moves the cursor. */
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Empty, Loaded } from "../../shared/feedback";
import { focusWithinPage } from "../../shared/toolkit";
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

  // Enter may come before the results.
  const [entered, setEntered] = useState<string>();
  useLayoutEffect(() => {
    const isCurrent = entered === typed.value;
    if (isCurrent && search.isWaiting) return;
    setEntered(undefined);
    if (!isCurrent) return;
    const first = shown.rows.find(({ hits }) => hits);
    if (first) pick(first.item);
    focusWithinPage(scroller.current);
  }, [entered, search.isWaiting, typed.value]);

  return (
    <section class="timeline" aria-label="Timeline">
      <header class="line">
        <h2>Timeline</h2>
        <SearchBox outline={outline} toRows={() => setEntered(typed.value)} />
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
