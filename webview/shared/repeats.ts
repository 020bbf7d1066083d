/** One gesture is one command. By the time a click or a key repeats, another button may be where the first was. */

/** Repeating these changes only the view. */
const HARMLESS = "[aria-expanded], .diagram-tools";

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreRepeats(): void {
  window.addEventListener(
    "click",
    (event) => {
      const target = event.target as Element;
      // A third click is no double click, but someone who steps quickly.
      const isMeant = target.closest(HARMLESS) ?? (event.detail > 2 && target.closest("[data-repeatable=true]"));
      if (event.detail > 1 && !isMeant) swallow(event);
    },
    { capture: true },
  );
  window.addEventListener(
    "keydown",
    (event) => {
      const isInText = event.composedPath()[0] instanceof HTMLTextAreaElement;
      if (event.repeat && !isInText && (event.key === "Enter" || event.key === " ")) swallow(event);
    },
    { capture: true },
  );
}
