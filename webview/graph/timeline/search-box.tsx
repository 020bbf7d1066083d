/** The box that searches the thread and filters the timeline, with the menu that writes filters into it. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ToolButton } from "../../shared/controls";
import { nodeLabel } from "../../shared/format";
import { openMenu, type MenuItems } from "../../shared/menu";
import { useWantedFocus, wishFor } from "../use-wanted-focus";
import { filterFor, namesIn } from "./filter";
import type { Outline } from "./outline";
import { backToCursor, setOpen, showsBookkeeping, typed } from "./view";

const FILTERS = "Filter Steps";
const wish = wishFor("focusSearch");

function openFilters(anchor: HTMLElement, outline: Outline): void {
  const add = (filter: string): void => {
    if (!` ${typed.value} `.includes(` ${filter} `)) typed.value = `${filter} ${typed.value}`;
  };
  const names = (kind: "node" | "tool", label: string): MenuItems[number] => {
    const items = namesIn(outline, kind).map((name) => ({
      label: nodeLabel(name),
      run: () => add(filterFor(kind, name)),
    }));
    return { label: `${label}…`, disabled: items.length === 0, run: () => openMenu(anchor, label, items) };
  };
  const setAll = (isOpen: boolean): void => {
    typed.value = "";
    setOpen(
      outline.all.filter(({ kind, children }) => children.length > 0 && (isOpen || kind !== "turn")),
      isOpen,
    );
    backToCursor();
  };
  openMenu(anchor, FILTERS, [
    { label: "Errors", run: () => add("@errors") },
    { label: "Findings", run: () => add("@findings") },
    names("node", "Steps of a Node"),
    names("tool", "Calls of a Tool"),
    {
      label: `${showsBookkeeping.value ? "Hide" : "Show"} Bookkeeping Steps`,
      run: () => {
        showsBookkeeping.value = !showsBookkeeping.value;
        backToCursor();
      },
    },
    { label: "Unfold All", run: () => setAll(true) },
    { label: "Fold Subgraphs and Loops", run: () => setAll(false) },
  ]);
}

export function SearchBox({ outline, toRows }: { outline: Outline; toRows(): void }): VNode {
  const box = useRef<HTMLInputElement>(null);
  useWantedFocus(wish, () => box.current);
  useLayoutEffect(() => {
    const find = (event: KeyboardEvent): void => {
      const isFind = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.code === "KeyF";
      if (!isFind) return;
      event.preventDefault();
      box.current?.focus();
      box.current?.select();
    };
    window.addEventListener("keydown", find);
    return () => window.removeEventListener("keydown", find);
  }, []);

  function clear(): void {
    typed.value = "";
    box.current?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "Escape") clear();
    else if (event.key === "Enter" || event.key === "ArrowDown") toRows();
    else return;
    event.preventDefault();
  }

  return (
    <div class="search-box" role="search">
      <input
        ref={box}
        aria-label="Search in Thread"
        placeholder="Search: who wrote or lost a text?"
        spellcheck={false}
        value={typed.value}
        onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {typed.value && <ToolButton icon="close" label="Clear Search" onClick={clear} />}
      <ToolButton icon="filter" label={FILTERS} opensMenu onClick={(anchor) => openFilters(anchor, outline)} />
    </div>
  );
}
