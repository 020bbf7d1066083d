/** The rows that are in view, their keys, and the heading of those that have scrolled out at the top. */
import type { RefObject, VNode } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../../shared/controls";
import { visible } from "../../shared/format";
import { running } from "../../shared/session";
import { useVirtualList } from "../../shared/use-virtual-list";
import { rowOf } from "./folding";
import { ancestorsOf, type Item } from "./item";
import { TimelineRow } from "./row";
import type { Rows } from "./use-rows";
import { pick, refoldings, toggle, typed } from "./view";
import { titleOf } from "./words";

const USUAL_HEIGHT = 32;
const HEADING_HEIGHT = 24;
const PAGE_ROWS = 12;
const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -PAGE_ROWS,
  PageDown: PAGE_ROWS,
  Home: -Infinity,
  End: Infinity,
};

/** Returns whether the key was one of the list's. */
function press(key: string, { rows, active }: Rows): boolean {
  const row = rows[active];
  const go = (index: number): void => pick(rows[Math.max(0, Math.min(rows.length - 1, index))]!.item);
  const folds = row?.isOpen === undefined ? [] : ["Enter", " ", row.isOpen ? "ArrowLeft" : "ArrowRight"];
  if (key in MOVES) go(active + MOVES[key]!);
  else if (typed.value && (key === "Escape" || key === "Enter")) typed.value = "";
  else if (row && folds.includes(key)) toggle(row.item, !!row.isOpen);
  else if (key === "ArrowRight" && row?.isOpen) go(active + 1);
  else if (key === "ArrowLeft" && row?.item.parent && !row.hits) go(rowOf(rows, row.item.parent));
  else return false;
  return true;
}

function Heading({ around, show }: { around: Item[]; show(item: Item): void }): VNode | null {
  if (around.length === 0) return null;
  // The keyboard has Left for this.
  return (
    <div class="story-heading" aria-hidden="true">
      {around.map((item, depth) => (
        <>
          <Icon name={depth > 0 ? "chevron-right" : item.kind === "turn" ? "account" : "list-tree"} />
          <span class={`clip is-${item.kind}`} title={titleOf(item)} onClick={() => show(item)}>
            {item.kind === "subgraph" && item.input ? visible(item.input) : titleOf(item)}
          </span>
        </>
      ))}
    </div>
  );
}

interface RowListProps extends Rows {
  scroller: RefObject<HTMLDivElement | null>;
  searched?: string;
}

export function RowList({ scroller, searched, ...shown }: RowListProps): VNode {
  const { rows, selected, active } = shown;
  const list = useVirtualList(scroller, {
    count: rows.length,
    estimateSize: () => USUAL_HEIGHT,
    getItemKey: useCallback((index: number) => rows[index]?.item.key ?? index, [rows]),
    overscan: 8,
    scrollPaddingStart: HEADING_HEIGHT,
  });

  // A run is followed until the user scrolls.
  const hasScrolled = useRef(false);
  const [activeKey, selectedKey] = [rows[active]?.item.key, rows[selected]?.item.key];
  useLayoutEffect(() => void (hasScrolled.current = false), [running.value]);
  useLayoutEffect(() => {
    if (typed.value) list.scrollToOffset(0);
  }, [typed.value]);
  useLayoutEffect(() => {
    const isLeftAlone = running.value && hasScrolled.current && active === selected;
    if (active >= 0 && !isLeftAlone) list.scrollToIndex(active);
  }, [activeKey, activeKey === selectedKey, !typed.value, running.value, list.scrollRect?.height, refoldings.value]);

  function onKeyDown(event: KeyboardEvent): void {
    const isForButton = event.target !== scroller.current && (event.key === "Enter" || event.key === " ");
    if (isForButton || event.ctrlKey || event.metaKey || event.altKey || !press(event.key, shown)) return;
    event.preventDefault();
    scroller.current?.focus();
  }

  const drawn = list.getVirtualItems();
  const offset = list.scrollOffset ?? 0;
  const topRow = offset > 0 ? rows[drawn.find(({ end }) => end > offset + HEADING_HEIGHT)?.index ?? -1] : undefined;
  const around = topRow ? ancestorsOf(topRow.item).filter(({ kind }) => !topRow.hits || kind === "turn") : [];
  return (
    <div class="story">
      <Heading around={around} show={(item) => list.scrollToIndex(rowOf(rows, item), { align: "start" })} />
      <div
        class="story-rows"
        ref={scroller}
        role="treegrid"
        aria-label="Steps. Up and Down rewind, Left and Right fold."
        aria-rowcount={rows.length}
        aria-activedescendant={active < 0 ? undefined : `timeline-row-${active}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onWheel={() => (hasScrolled.current = true)}
        onPointerDown={() => (hasScrolled.current = true)}
      >
        <div role="rowgroup" style={{ height: `${list.getTotalSize()}px` }}>
          {drawn.map(({ index, start, key }) => (
            <TimelineRow
              key={key}
              row={rows[index]!}
              index={index}
              top={start}
              isSelected={index === selected}
              isActive={index === active}
              searched={searched}
              measure={list.measureElement}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
