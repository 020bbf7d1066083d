/** Puts the caret into the composer when the extension asks, but takes the keyboard from nothing outside the panel. */
import { signal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { onMessage } from "../../shared/host";
import { focusWithinPage } from "../../shared/toolkit";

/** The extension may ask before the composer is drawn, and before VS Code has given the panel the focus. */
const isWanted = signal(false);
onMessage(({ kind }) => {
  if (kind === "focusComposer") isWanted.value = true;
});

export function useWantedFocus(editor: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    if (!isWanted.value) return;
    const take = (): void => {
      if (!document.hasFocus()) return;
      focusWithinPage(editor.current?.querySelector("vscode-text-area, select"));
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
