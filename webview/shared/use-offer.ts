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
  // When a sent question leaves the box, what was typed after it is still the user's own.
  const isOwn = (): boolean => own.current !== null && own.current.offer === offer && own.current.text.endsWith(value);
  const isOffered = (): boolean => offer !== undefined && !isOwn();

  useLayoutEffect(() => {
    // The toolkit fills its box a frame later, and a key in between would bring the old text back.
    if (box.current && box.current.value !== value) box.current.value = value;
    if (!isOffered()) return;
    wasClicked.current = false;
    // `select()` would take the focus, and this does not.
    box.current?.setSelectionRange(0, value.length);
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
