/** One row of the timeline: what ran, what came of it, what it cost, and what can be done with it. */
import type { VNode } from "preact";
import { counted, number } from "../../../src/protocol/counted";
import { NEXT_STEP } from "../../../src/protocol/names";
import { ByHandMark } from "../../shared/by-hand";
import { toggleCallBreakpoint } from "../../shared/call-breakpoints";
import { classes, Icon, LinkButton, ToolButton } from "../../shared/controls";
import { duration, nodeLabel, nodeList, visible } from "../../shared/format";
import { act } from "../../shared/host";
import { MenuButton, openMenu, type MenuItems } from "../../shared/menu";
import { running } from "../../shared/session";
import { filterFor, pathsOf, toolsOf } from "./filter";
import type { Row } from "./folding";
import { Marked } from "./happenings";
import { hasCheckpoint, type Item } from "./item";
import { RowStory } from "./row-story";
import { pick, setOpen, toggle, typed } from "./view";
import { placeOf, subtitleOf, titleOf, tokensText } from "./words";

/** Deeper rows share the last indent, so that their text stays in view. */
const DEEPEST = 7;
const MOST_FILTERS = 3;
const ICONS: Partial<Record<Item["kind"], string>> = { turn: "account", loop: "debug-restart", branch: "git-branch" };

function actionsOf(item: Item): MenuItems {
  const checkpointId = item.entry.id;
  const step = item.kind === "unfinished" ? checkpointId + NEXT_STEP : checkpointId;
  const filters = (kind: "node" | "tool", names: string[], words: string): MenuItems =>
    [...new Set(names)].slice(0, MOST_FILTERS).map((name) => ({
      label: `${words} ${nodeLabel(name)}`,
      run: () => (typed.value = filterFor(kind, name)),
    }));
  return [
    { label: "Compare With…", run: () => act("editor/compareWith", { checkpointId }) },
    item.kind === "step" &&
      item.nodes.length > 0 && { label: "Save as Test…", run: () => act("editor/saveAsTest", { checkpointId }) },
    { label: "Copy for a Coding Agent", run: () => act("editor/copyForAgent", { step }) },
    { label: "Copy Checkpoint ID", run: () => act("editor/copy", { text: checkpointId }) },
    ...filters("node", pathsOf(item), "Show Only Steps of"),
    ...filters("tool", toolsOf(item), "Show Only Calls of"),
    ...[...new Set(toolsOf(item))].slice(0, MOST_FILTERS).map((name) => toggleCallBreakpoint("tool", name)),
  ];
}

function Marks({ item: { kind, entry } }: { item: Item }): VNode | null {
  const { forced, reused, reusedResults, byHand = [], next } = entry;
  if (kind !== "step") return null;
  return (
    <>
      {forced && (
        <span class="mark" title={`You chose what runs next: ${nodeList(next) || "end"}`}>
          forced
        </span>
      )}
      {reused && (
        <span class="mark" title={`${counted(reused.replies, "model call")} answered from the record`}>
          reused{reused.tokens > 0 && ` · ${number(reused.tokens)} saved`}
        </span>
      )}
      {reusedResults && !reused && (
        <span class="mark" title={`${counted(reusedResults, "tool call")} answered from the record`}>
          reused
        </span>
      )}
      {byHand.map((what) => (
        <ByHandMark key={what} byHand={what} />
      ))}
    </>
  );
}

function Count({ icon, amount, noun }: { icon: string; amount: number; noun: string }): VNode | null {
  if (amount === 0) return null;
  return (
    <span class="count">
      <Icon name={icon} label={`${counted(amount, noun)} inside`} />
      {number(amount)}
    </span>
  );
}

function Figures({ row: { item, isOpen } }: { row: Row }): VNode {
  const { steps, tokens, durationMs, errors, findings, retries } = item.sums;
  // An imported step has no duration.
  const isTimed = item.kind === "step" ? item.entry.durationMs !== undefined : durationMs > 0;
  return (
    <span class="figures">
      {isOpen === false && (
        <>
          <Count icon="error" amount={errors} noun="error" />
          <Count icon="warning" amount={findings} noun="finding" />
          <Count icon="sync" amount={retries} noun="retried attempt" />
          {steps > 0 && <span>{counted(item.kind === "step" ? steps - 1 : steps, "step")}</span>}
        </>
      )}
      {tokens > 0 && <span title={counted(tokens, "token")}>{tokensText(tokens)}</span>}
      {isTimed && <span class="time">{duration(durationMs)}</span>}
    </span>
  );
}

interface RowProps {
  row: Row;
  index: number;
  top: number;
  isSelected: boolean;
  isActive: boolean;
  searched?: string;
  measure(element: HTMLElement | null): void;
}

export function TimelineRow({ row, index, top, isSelected, isActive, searched, measure }: RowProps): VNode {
  const { item, isOpen, hits } = row;
  const { kind, entry } = item;
  const isPlace = hasCheckpoint(item);
  const isFull = isSelected && isPlace;
  const [place, title, subtitle, icon] = [placeOf(item), titleOf(item), subtitleOf(item), ICONS[kind]];
  const tabIndex = isActive ? 0 : -1;

  function onClick(): void {
    if (!isPlace) return toggle(item, !!isOpen);
    pick(item);
    if (isOpen === false) setOpen([item], true);
  }
  function onTwistie(event: MouseEvent): void {
    event.stopPropagation();
    toggle(item, !!isOpen);
  }
  function onContextMenu(event: MouseEvent): void {
    event.preventDefault();
    const anchor = (event.currentTarget as HTMLElement).querySelector<HTMLElement>(".more");
    if (anchor) openMenu(anchor, `More actions for ${place}`, actionsOf(item));
  }

  return (
    <div
      id={`timeline-row-${index}`}
      ref={measure}
      data-index={index}
      class={classes(
        `story-row is-${kind}`,
        (row.isAside || item.quiet) && "is-aside",
        isFull && "is-full",
        isActive && "is-active",
      )}
      role="row"
      aria-rowindex={index + 1}
      aria-level={row.depth + 1}
      aria-expanded={isOpen}
      aria-selected={isSelected}
      style={{ top: `${top}px`, "--depth": Math.min(Math.max(row.depth - 1, 0), DEEPEST) }}
      onClick={onClick}
      onContextMenu={onContextMenu}
    >
      <div class="row-main" role="gridcell">
        {kind !== "turn" && <span class="step-number">{kind === "step" && entry.step}</span>}
        <span class="guides" />
        <span class="twistie" onClick={isOpen === undefined ? undefined : onTwistie}>
          {isOpen !== undefined && <Icon name={isOpen ? "chevron-down" : "chevron-right"} />}
        </span>
        <div class="row-text">
          <Figures row={row} />
          <span class="row-title" title={title}>
            {icon && <Icon name={icon} />}
            {hits && row.isAside && <Icon name="git-branch" label="On an earlier branch" />}
            {hits && entry.graphPath && <span class="path">{visible(entry.graphPath)}/</span>}
            <Marked text={title} part={searched} />
            {subtitle && <span class="path"> {subtitle}</span>}
          </span>
          <Marks item={item} />
          <RowStory row={row} isFull={isFull} searched={searched} />
          {hits && isSelected && <LinkButton onClick={() => (typed.value = "")}>Show among the other steps</LinkButton>}
        </div>
      </div>
      <div class="row-actions" role="gridcell">
        {isPlace && (
          <>
            <MenuButton class="more" label={`More actions for ${place}`} tabIndex={tabIndex} items={actionsOf(item)} />
            <ToolButton
              class="rewind"
              icon="discard"
              label={`Rewind to ${place}`}
              title="Rewind to here. Nothing runs until you step or continue."
              tabIndex={tabIndex}
              disabled={running.value}
              onClick={() => pick(item)}
            />
          </>
        )}
      </div>
    </div>
  );
}
