/** The line between the diagram and the timeline, which the user can drag. */
import type { VNode } from "preact";
import { remembered } from "../shared/host";

const USUAL = 48;
const [LEAST, MOST] = [20, 80];
const KEY_STEPS: Record<string, number> = { ArrowLeft: 4, ArrowRight: -4 };

/** The timeline's part of the panel's width, in percent. */
export const timelineShare = remembered("timelineShare", USUAL);

function resize(share: number): void {
  timelineShare.value = Math.max(LEAST, Math.min(MOST, share));
}

export function Splitter(): VNode {
  return (
    <div
      class="splitter"
      role="separator"
      aria-label="Width of the timeline"
      aria-orientation="vertical"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(timelineShare.value)}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) resize(100 * (1 - clientX / innerWidth));
      }}
      onDblClick={() => resize(USUAL)}
      onKeyDown={({ key }) => resize(timelineShare.value + (KEY_STEPS[key] ?? 0))}
    />
  );
}
