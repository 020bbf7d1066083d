/** The notices' own scrolling, with a sign for as long as there is more below. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../shared/controls";

/** Less than this is only the list's padding and a card's border. */
const SLACK_PX = 18;
/** The title of a question, which sticks to the top. */
const TITLE_PX = 24;

/**
 * Its start, if not all of it fits, but with `keepsPlace` never back up to that.
 * `scrollIntoView` would also shift the frames around the page.
 */
export function reveal(part: Element | null | undefined, { keepsPlace = false } = {}): void {
  const scroller = part?.closest(".attention-scroller");
  if (!part || !scroller) return;
  const [box, frame] = [part.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const below = Math.max(0, box.bottom + SLACK_PX - frame.bottom);
  const distance = Math.min(below, box.top - TITLE_PX - frame.top);
  if (distance > 0 || !keepsPlace) scroller.scrollTop += distance;
}

export function Scroller({ children }: { children: ComponentChildren }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [hasMore, setHasMore] = useState(false);
  const measure = (): void => {
    const { scrollHeight, scrollTop, parentElement } = scroller.current!;
    // Against the room that there would be without the sign, or the sign could be its own cause.
    setHasMore(scrollHeight - scrollTop - parentElement!.clientHeight > SLACK_PX);
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    for (const box of [scroller.current!, scroller.current!.firstElementChild!]) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  const pageDown = (): void => scroller.current!.scrollBy({ top: scroller.current!.clientHeight * 0.7 });
  return (
    <div class="attention">
      <div class="attention-scroller" ref={scroller} onScroll={measure}>
        <div class="attention-list">{children}</div>
      </div>
      {hasMore && (
        <button class="more" onClick={pageDown}>
          <Icon name="chevron-down" /> More below
        </button>
      )}
    </div>
  );
}
