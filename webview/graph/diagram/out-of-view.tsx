/** Names the nodes at which the run stands and which the view does not show. Each leads to its node. */
import type { VNode } from "preact";
import { number } from "../../../src/protocol/counted";
import { LinkButton } from "../../shared/controls";
import type { Camera } from "./camera";
import { handleOf, type PlacedNode } from "./drawing";
import { isOutOfView } from "./framing";
import { findNode } from "./node-actions";
import { nameOf } from "./node-overlay";

const MOST_NAMED = 4;

interface OutOfViewProps {
  nodes: PlacedNode[];
  sight: Camera["sight"];
  onShow(node: PlacedNode): void;
}

export function OutOfView({ nodes, sight, onShow }: OutOfViewProps): VNode | null {
  const { view, pane } = sight.value;
  const hidden = nodes.filter((node) => isOutOfView(handleOf(node), view, pane));
  if (hidden.length === 0) return null;
  return (
    <div class="out-of-view" role="group" aria-label="Next, out of view">
      <span class="muted">Next, out of view:</span>
      {hidden.slice(0, MOST_NAMED).map((node) => (
        <LinkButton key={node.key} onClick={() => onShow(node)}>
          {nameOf(node)}
        </LinkButton>
      ))}
      {hidden.length > MOST_NAMED && (
        <LinkButton onClick={findNode}>and {number(hidden.length - MOST_NAMED)} more</LinkButton>
      )}
    </div>
  );
}
