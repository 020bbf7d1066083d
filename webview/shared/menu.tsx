/** The one pop-up menu of a webview. */
import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ToolButton } from "./controls";

export interface MenuItem {
  label: string;
  run(): unknown;
  disabled?: boolean;
}

/** Entries that do not apply may be left in as `false` or `undefined`. */
export type MenuItems = (MenuItem | false | undefined)[];

const current = signal<{ anchor: HTMLElement; label: string; items: MenuItem[] }>();
const MARGIN = 4;

export function openMenu(anchor: HTMLElement, label: string, items: MenuItems): void {
  current.value = { anchor, label, items: items.filter((item) => !!item) };
}

type MenuButtonProps = Omit<Parameters<typeof ToolButton>[0], "onClick" | "icon"> & { icon?: string; items: MenuItems };

export function MenuButton({ items, icon = "ellipsis", ...button }: MenuButtonProps): VNode {
  return <ToolButton {...button} icon={icon} opensMenu onClick={(anchor) => openMenu(anchor, button.label, items)} />;
}

function place(menu: HTMLElement, anchor: DOMRect): void {
  const { width, height } = menu.getBoundingClientRect();
  const fitsBelow = anchor.bottom + height + 2 * MARGIN <= innerHeight;
  const top = fitsBelow ? anchor.bottom + MARGIN : anchor.top - height - MARGIN;
  menu.style.top = `${Math.max(MARGIN, top)}px`;
  menu.style.left = `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - width - MARGIN))}px`;
}

export function MenuHost(): VNode | null {
  const menu = current.value;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!menu || !element.current) return;
    place(element.current, menu.anchor.getBoundingClientRect());
    element.current.querySelector("button")?.focus();
  }, [menu]);
  if (!menu) return null;

  const close = (): void => {
    current.value = undefined;
    menu.anchor.focus({ preventScroll: true });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const buttons = [...element.current!.querySelectorAll("button")];
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const target = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (target !== undefined) buttons.at(target)?.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  };
  const onFocusOut = (event: FocusEvent): void => {
    if (!element.current?.contains(event.relatedTarget as Node | null)) current.value = undefined;
  };
  return (
    <div class="menu" role="menu" aria-label={menu.label} ref={element} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      {menu.items.map((item) => (
        <button
          role="menuitem"
          tabIndex={-1}
          aria-disabled={item.disabled}
          onPointerMove={(event) => event.currentTarget.focus()}
          onClick={() => {
            if (item.disabled) return;
            close();
            item.run();
          }}
        >
          {item.label}
        </button>
      ))}
    </div>
  );
}
