/** The piece of the branch tree that one timeline row draws. */
import type { VNode } from "preact";
import type { TimelineRow } from "./branch-layout";

export const ROW_HEIGHT = 26;
const LANE_WIDTH = 12;
/** Deeper branches share the last lane, so that their text stays in view. */
const LAST_LANE = 8;
const MIDDLE = ROW_HEIGHT / 2;
const RADIUS = 3.5;

const x = (lane: number): number => (Math.min(lane, LAST_LANE) + 0.5) * LANE_WIDTH;

export function Rails({ row }: { row: TimelineRow }): VNode {
  const { lane, link, rails, hasChildren, entry } = row;
  const lines = rails.map((rail) => `M${x(rail)} 0V${ROW_HEIGHT}`);
  if (link === "straight") lines.push(`M${x(lane)} 0V${MIDDLE - RADIUS}`);
  if (link === "fork") lines.push(`M${x(lane - 1)} 0V${MIDDLE - 6}q0 6 6 6H${x(lane) - RADIUS}`);
  if (hasChildren) lines.push(`M${x(lane)} ${MIDDLE + RADIUS}V${ROW_HEIGHT}`);
  return (
    <svg class="rails" width={x(lane) + LANE_WIDTH / 2} height={ROW_HEIGHT} aria-hidden="true">
      <path d={lines.join("")} />
      <rect
        x={x(lane) - RADIUS}
        y={MIDDLE - RADIUS}
        width={2 * RADIUS}
        height={2 * RADIUS}
        rx={entry.graphPath ? 0 : RADIUS}
      />
    </svg>
  );
}
