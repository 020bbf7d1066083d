/** Small controls that the toolkit lacks, or that lists need by the hundred. */
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { number } from "../../src/protocol/counted";

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

/** Without a label it is decoration. */
export function Icon({ name, label }: { name: string; label?: string }): VNode {
  const icon = `codicon codicon-${name}`;
  if (!label) return <span class={icon} aria-hidden="true" />;
  return <span class={icon} role="img" aria-label={label} title={label} />;
}

interface ToolButtonProps {
  icon: string;
  label: string;
  onClick(button: HTMLElement): void;
  /** Shown beside the icon. */
  text?: string;
  title?: string;
  disabled?: boolean;
  opensMenu?: boolean;
  tabIndex?: number;
  class?: string;
}

/** A flat toolbar button. It stays focusable while disabled, so that a step does not drop the keyboard's place. */
export function ToolButton(props: ToolButtonProps): VNode {
  return (
    <button
      class={classes("tool-button", props.class)}
      aria-label={props.label}
      aria-disabled={props.disabled}
      aria-haspopup={props.opensMenu ? "menu" : undefined}
      title={props.title ?? props.label}
      tabIndex={props.tabIndex}
      onClick={(event) => {
        event.stopPropagation();
        if (!props.disabled) props.onClick(event.currentTarget);
      }}
    >
      <Icon name={props.icon} />
      {props.text && <span class="text">{props.text}</span>}
    </button>
  );
}

export function LinkButton(props: { children: ComponentChildren; onClick(): void; title?: string }): VNode {
  return <button class="link" {...props} />;
}

interface TabsProps<Tab extends string> {
  label: string;
  tabs: readonly Tab[];
  selected: Tab;
  onSelect(tab: NoInfer<Tab>): void;
}

export function Tabs<Tab extends string>({ label, tabs, selected, onSelect }: TabsProps<Tab>): VNode | null {
  if (tabs.length < 2) return null;
  function move(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const index = (tabs.indexOf(selected) + step + tabs.length) % tabs.length;
    ((event.currentTarget as HTMLElement).children[index] as HTMLElement).focus();
    onSelect(tabs[index]!);
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {tabs.map((tab) => (
        <button
          key={tab}
          role="tab"
          aria-selected={tab === selected}
          tabIndex={tab === selected ? 0 : -1}
          onClick={() => onSelect(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

interface DisclosureProps {
  title: ComponentChildren;
  /** Drawn only while it is open. */
  children: ComponentChildren;
  startOpen?: boolean;
  class?: string;
}

export function Disclosure({ title, children, startOpen = false, class: kind }: DisclosureProps): VNode {
  const [open, setOpen] = useState(startOpen);
  return (
    <div class={classes("disclosure", kind)}>
      <button class="disclosure-title" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? "chevron-down" : "chevron-right"} />
        {title}
      </button>
      {open && <div class="disclosure-body">{children}</div>}
    </div>
  );
}

const PAGE = 50;

/** The first items of a list that may be long, and a link to more. */
export function Paged<T>({ items, children }: { items: T[]; children(item: T, index: number): VNode }): VNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {items.slice(0, shown).map(children)}
      <ShowMore left={items.length - shown} onClick={() => setShown(shown * 2)} />
    </>
  );
}

export function ShowMore({ left, onClick }: { left: number; onClick(): void }): VNode | null {
  return left > 0 ? <LinkButton onClick={onClick}>Show more ({number(left)} left)</LinkButton> : null;
}
