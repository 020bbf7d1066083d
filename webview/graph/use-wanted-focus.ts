/** Puts the caret into a box when the extension asks, but takes the keyboard from nothing outside the panel. */
import { signal, type Signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { onMessage } from "../shared/host";
import { focusWithinPage } from "../shared/toolkit";

/** The extension may ask before the box is drawn, and before VS Code has given the panel the focus. */
export function wishFor(request: "focusComposer" | "focusSearch"): Signal<boolean> {
  const isWanted = signal(false);
  onMessage(({ kind }) => {
    if (kind === request) isWanted.value = true;
  });
  return isWanted;
}

export function useWantedFocus(isWanted: Signal<boolean>, box: () => Element | null | undefined): void {
  useLayoutEffect(() => {
    if (!isWanted.value) return;
    const take = (): void => {
      if (!document.hasFocus()) return;
      focusWithinPage(box());
      isWanted.value = false;
    };
    // The control draws its insides in the next frame.
    const frame = requestAnimationFrame(take);
    window.addEventListener("focus", take);
    return () => {
      cancelAnimationFrame(frame);
      window.removeEventListener("focus", take);
    };
  }, [isWanted.value]);
}
