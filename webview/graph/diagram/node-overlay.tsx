/** What lies over a node's shape: its button, state icon, visit count, breakpoint and fold control. */
import type { VNode } from "preact";
import type { NodeBreakpoint } from "../../../src/protocol/webview/messages";
import { classes, Icon, ToolButton } from "../../shared/controls";
import { counted, nodeLabel, number } from "../../shared/format";
import type { NodeState, PlacedNode } from "./drawing";
import { isTerminal, toggleBreakpoint } from "./node-actions";

const STATES: Partial<Record<NodeState, { icon: string; words: string }>> = {
  pending: { icon: "debug-stackframe", words: "next" },
  running: { icon: "loading codicon-modifier-spin", words: "running" },
  failed: { icon: "error", words: "failed" },
  interrupted: { icon: "question", words: "waiting" },
};

export interface NodeOverlayProps {
  node: PlacedNode;
  state: NodeState;
  visits: number;
  breakpoint?: NodeBreakpoint;
  /** The run stands inside this subgraph, so an inner node carries the mark. */
  entered: boolean;
  /** It is in the cycle that spent the recursion limit. */
  inCycle: boolean;
  /** It is the diagram's one stop for the Tab key. */
  tabStop: boolean;
  onMenu(node: PlacedNode, anchor: HTMLElement): void;
  onFold(node: PlacedNode): void;
}

function breakpointIcon(breakpoint: NodeBreakpoint | undefined): string {
  return `debug-breakpoint${breakpoint?.conditional ? "-conditional" : ""}${breakpoint?.enabled === false ? "-disabled" : ""}`;
}

export function NodeOverlay(props: NodeOverlayProps): VNode {
  const { node, state, visits, breakpoint, entered, inCycle, tabStop, onMenu, onFold } = props;
  const { x, y, width, height } = node.box;
  const name = nodeLabel(node.path);
  const terminal = isTerminal(node);
  const shown = entered ? undefined : STATES[state];
  const ran = visits > 0 && !terminal;
  const facts = [
    name,
    shown?.words,
    ran && `ran ${counted(visits, "time")}`,
    breakpoint && "has a breakpoint",
    inCycle && "in the cycle",
    node.openRouter && "router with undeclared targets",
  ];
  return (
    <div
      class={classes("node-overlay", node.frame && "frame", inCycle && "in-cycle")}
      data-state={state}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    >
      <button
        class="node-button"
        data-node={node.id}
        aria-label={facts.filter(Boolean).join(", ")}
        aria-haspopup="menu"
        tabIndex={tabStop ? 0 : -1}
        onClick={(event) => onMenu(node, event.currentTarget)}
        onContextMenu={(event) => {
          event.preventDefault();
          onMenu(node, event.currentTarget);
        }}
      />
      {!terminal && (
        <ToolButton
          class={classes("breakpoint", breakpoint && "set")}
          icon={breakpointIcon(breakpoint)}
          label={`${breakpoint ? "Remove" : "Add"} breakpoint on ${name}`}
          tabIndex={-1}
          onClick={() => toggleBreakpoint(node)}
        />
      )}
      {shown && (
        <span class="node-state" aria-hidden="true">
          <Icon name={shown.icon} />
          {shown.words}
        </span>
      )}
      {ran && (
        <span class="visits" aria-hidden="true">
          {inCycle && <Icon name="sync" />}×{number(visits)}
        </span>
      )}
      {node.subgraph && (
        <ToolButton
          class="fold"
          icon={node.frame ? "fold" : "unfold"}
          label={`${node.frame ? "Fold" : "Unfold"} ${name}`}
          tabIndex={-1}
          onClick={() => onFold(node)}
        />
      )}
    </div>
  );
}
