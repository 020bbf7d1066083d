/** Two rules for the keyboard that hold in every control of a page. */

/** The `keyCode` of a key that an input method has taken, also of the one with which it ends. */
const TAKEN_BY_INPUT_METHOD = 229;
const TABBABLE =
  ":is(button, select, a[href], vscode-button, vscode-checkbox, vscode-text-area, vscode-text-field, [tabindex='0']):not([tabindex='-1'], [disabled])";

/** Enter ends a Korean or Japanese word, and Escape drops it. Neither is then a command. */
export function leaveKeysToInputMethods(): void {
  const hold = (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === TAKEN_BY_INPUT_METHOD) event.stopImmediatePropagation();
  };
  window.addEventListener("keydown", hold, { capture: true });
}

/** Where an element stood, for when it is gone. */
interface Spot {
  parent: Element;
  before: Element | null;
  after: Element | null;
}

function spotsAround(element: Element): Spot[] {
  const { parentElement: parent, previousElementSibling: before, nextElementSibling: after } = element;
  return parent ? [{ parent, before, after }, ...spotsAround(parent)] : [];
}

function controlsIn(element: Element | null): HTMLElement[] {
  if (!element?.isConnected) return [];
  const all = [element, ...element.querySelectorAll(TABBABLE)] as HTMLElement[];
  return all.filter((control) => control.matches(TABBABLE) && control.checkVisibility());
}

const verbOf = (control: Element): string => (control.ariaLabel ?? control.textContent ?? "").split(" ")[0]!;

/** Its like in the next item or the one before, else the nearest control. */
function neighbourOf(gone: Element, spots: Spot[]): HTMLElement | undefined {
  for (const { parent, before, after } of spots.filter(({ parent }) => parent.isConnected)) {
    const sides = [controlsIn(after), controlsIn(before).reverse()].find(({ length }) => length > 0);
    const controls = sides ?? controlsIn(parent);
    const found = controls.find((control) => verbOf(control) === verbOf(gone)) ?? controls[0];
    if (found) return found;
  }
  return undefined;
}

/** When a key has removed the control that has the focus, its neighbour gets it, and not the top of the page. */
export function keepKeyboardsPlace(): void {
  let last: { control: Element; spots: Spot[] } | undefined;
  let isByKeyboard = false;
  const note = (): void => {
    const control = document.activeElement;
    if (control && control !== document.body) last = { control, spots: spotsAround(control) };
  };
  window.addEventListener("focusin", note);
  window.addEventListener("keydown", () => ((isByKeyboard = true), note()), { capture: true });
  for (const name of ["pointerdown", "wheel", "blur"])
    window.addEventListener(name, (event) => (name !== "blur" || event.target === window) && (isByKeyboard = false), {
      capture: true,
      passive: true,
    });

  const mend = (): void => {
    if (!last || last.control.isConnected || document.activeElement !== document.body || !document.hasFocus()) return;
    neighbourOf(last.control, last.spots)?.focus();
  };
  new MutationObserver(() => {
    // A view that knows a better place has moved the focus by then.
    if (isByKeyboard && last && !last.control.isConnected) requestAnimationFrame(mend);
  }).observe(document.body, { childList: true, subtree: true });
}
