/** What lies over a node's shape: its button, state icon, visit count, breakpoint and fold control. */
import type { VNode } from "preact";
import type { Finding } from "../../../src/protocol/client/findings";
import { counted, number } from "../../../src/protocol/counted";
import type { NodeBreakpoint } from "../../../src/protocol/webview/messages";
import { classes, Icon, ToolButton } from "../../shared/controls";
import { nodeLabel, nodeList, visible } from "../../shared/format";
import { breakpoints, status } from "../../shared/session";
import type { PlacedNode } from "./drawing";
import { foldedInto, type NodeMark, type NodeState } from "./marks";
import { foldOf, isTerminal, takesBreakpoint, toggleBreakpoint } from "./node-actions";

const STATES: Partial<Record<NodeState, { icon: string; words: string }>> = {
  pending: { icon: "debug-stackframe", words: "next" },
  running: { icon: "loading codicon-modifier-spin", words: "running" },
  failed: { icon: "error", words: "failed" },
  routerFailed: { icon: "git-branch", words: "router failed" },
  interrupted: { icon: "question", words: "waiting" },
};

const JUST_RAN = { icon: "history", words: "just ran" };

export interface NodeOverlayProps {
  node: PlacedNode;
  mark: NodeMark;
  /** It ran in the earlier step that the timeline has selected. */
  isLookedAt: boolean;
  finding?: Finding;
  /** From afar, not every count has room. */
  showsCount: boolean;
  isAfar: boolean;
  /** The user has just looked for it. */
  found: boolean;
  /** It is the diagram's one stop for the Tab key. */
  tabStop: boolean;
  onMenu(node: PlacedNode, anchor: HTMLElement): void;
  onFold(node: PlacedNode): void;
}

export function nameOf({ called, name, key }: PlacedNode): string {
  return called ? visible(name) : nodeLabel(key);
}

function breakpointIcon(breakpoint: NodeBreakpoint | undefined): string {
  return `debug-breakpoint${breakpoint?.conditional ? "-conditional" : ""}${breakpoint?.enabled === false ? "-disabled" : ""}`;
}

export function NodeOverlay(props: NodeOverlayProps): VNode {
  const { node, mark, isLookedAt, finding, showsCount, isAfar, found, tabStop, onMenu, onFold } = props;
  const { state, visits, hook, entered } = mark;
  const { x, y, width, height } = node.box;
  const name = nameOf(node);
  const shown = entered ? undefined : (STATES[state] ?? (isLookedAt ? JUST_RAN : undefined));
  const ran = visits > 0 && !isTerminal(node);
  const fold = foldOf(node);
  const breakpoint = takesBreakpoint(node) ? breakpoints.value.find(({ path }) => path === node.path) : undefined;
  const within = breakpoints.value.filter(({ path }) => foldedInto(node).some((folded) => folded.path === path));
  const withinText = within.length > 0 && `has a breakpoint inside, on ${nodeList(within.map(({ path }) => path))}`;
  const inCycle = !node.called && status.value?.cycle?.includes(node.path);
  const facts = [
    name,
    shown && (hook ? `${shown.words}: ${visible(hook.name)}` : shown.words),
    ran && `ran ${counted(visits, "time")}`,
    breakpoint && (breakpoint.enabled ? "has a breakpoint" : "has a breakpoint that is off"),
    withinText,
    finding && "has a finding",
    inCycle && "in the cycle",
    node.openRouter && "router with undeclared targets",
  ];
  const nameFromAfar = isAfar && <span class="clip">{nodeLabel(node.name)}</span>;
  const description = facts.filter(Boolean).join(", ");
  return (
    <div
      class={classes("node-overlay", node.frame && "frame", inCycle && "in-cycle", found && "found")}
      data-state={state}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    >
      <button
        class="node-button"
        data-node={node.id}
        aria-label={description}
        title={description}
        aria-haspopup="menu"
        tabIndex={tabStop ? 0 : -1}
        onClick={(event) => onMenu(node, event.currentTarget)}
        onContextMenu={(event) => {
          event.preventDefault();
          onMenu(node, event.currentTarget);
        }}
      />
      {takesBreakpoint(node) && (
        <ToolButton
          class={classes("breakpoint", breakpoint && "set")}
          icon={breakpointIcon(breakpoint)}
          label={`${breakpoint ? "Remove" : "Add"} breakpoint on ${name}`}
          tabIndex={-1}
          onClick={() => toggleBreakpoint(node)}
        />
      )}
      {withinText && (
        <span class="breakpoint-inside" aria-hidden="true">
          <Icon name={breakpointIcon(within.find(({ enabled }) => enabled) ?? within[0])} />
        </span>
      )}
      {shown && (
        <span class="node-state" aria-hidden="true">
          <Icon name={shown.icon} />
          {nameFromAfar || shown.words}
        </span>
      )}
      {finding && (
        <span class="node-finding" aria-hidden="true" title={visible(finding.message)}>
          <Icon name="warning" />
        </span>
      )}
      {hook && (
        <span class="node-hook" aria-hidden="true">
          {visible(hook.name)}
        </span>
      )}
      {ran && showsCount && (
        <span class="visits" aria-hidden="true">
          {!shown && nameFromAfar}
          {inCycle && <Icon name="sync" />}×{number(visits)}
        </span>
      )}
      {fold && (
        <ToolButton
          class="fold"
          icon={fold.folds ? "fold" : "unfold"}
          label={`${fold.label} ${node.subgraph ? "" : "of "}${name}`}
          tabIndex={-1}
          onClick={() => onFold(node)}
        />
      )}
    </div>
  );
}
