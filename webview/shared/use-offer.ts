/** Keeps offered text selected, as a browser does with an address, so that typing replaces it. */
import { useLayoutEffect, useRef } from "preact/hooks";

interface Offer {
  typed(text: string): void;
  onFocusIn(event: FocusEvent): void;
  onMouseDown(event: MouseEvent): void;
}

type TextBox = HTMLTextAreaElement | HTMLInputElement;

function isTextBox(target: EventTarget | undefined): target is TextBox {
  return target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
}

/** Without an `offer` it selects nothing. */
export function useOffer(value: string, offer: number | undefined): Offer {
  const own = useRef<{ text: string; offer?: number }>(null);
  const box = useRef<TextBox>(null);
  const wasClicked = useRef(false);
  const isOffered = (): boolean => offer !== undefined && (own.current?.text !== value || own.current.offer !== offer);

  useLayoutEffect(() => {
    if (!isOffered()) return;
    wasClicked.current = false;
    // `select()` would take the focus, and this does not.
    if (box.current?.value === value) box.current.setSelectionRange(0, value.length);
  }, [value, offer]);

  return {
    typed: (text) => void (own.current = { text, offer }),
    onFocusIn(event) {
      const [target] = event.composedPath();
      if (!isTextBox(target)) return;
      box.current = target;
      if (isOffered()) target.setSelectionRange(0, target.value.length);
    },
    // The first click would place the caret in the offer. A second one does.
    onMouseDown(event) {
      const [target] = event.composedPath();
      if (!isTextBox(target) || !isOffered() || wasClicked.current) return;
      wasClicked.current = true;
      event.preventDefault();
      target.focus();
      target.select();
    },
  };
}
