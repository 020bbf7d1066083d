/** Binds TanStack Virtual to Preact, so that a list draws only the rows in view. */
import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
  type VirtualizerOptions,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

type Options = VirtualizerOptions<HTMLElement, HTMLElement>;

export function useVirtualList(
  scroller: RefObject<HTMLElement | null>,
  options: Pick<Options, "count" | "estimateSize"> & Partial<Options>,
): Virtualizer<HTMLElement, HTMLElement> {
  const [, setDrawn] = useState(0);
  const complete: Options = {
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => setDrawn((times) => times + 1),
    ...options,
  };
  const [list] = useState(() => new Virtualizer(complete));
  list.setOptions(complete);
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  return list;
}
