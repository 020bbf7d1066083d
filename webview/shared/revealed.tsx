/** Scrolls what the user has just opened into view. */
import type { ComponentChildren, VNode } from "preact";

/** A frame later, the toolkit's controls have their size. */
export function reveal(element: HTMLElement | null): void {
  if (element) requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
}

export function Revealed({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="revealed" ref={reveal}>
      {children}
    </div>
  );
}
