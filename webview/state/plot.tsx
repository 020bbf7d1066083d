/** A small line plot of one figure over the steps. */
import type { VNode } from "preact";
import { number } from "../../src/protocol/counted";

const SIZE = 100;
/** More than a side bar has pixels. */
const MAX_POINTS = 400;

export function Plot({ title, points }: { title: string; points: { step: number; value: number }[] }): VNode {
  const [first, last] = [points[0]!, points.at(-1)!];
  const peak = points.reduce((most, { value }) => Math.max(most, value), 0);
  const stride = Math.ceil(points.length / MAX_POINTS);
  const line = points
    .map(({ value }, index) => `${(index / (points.length - 1)) * SIZE},${SIZE - (value / (peak || 1)) * SIZE}`)
    .filter((_, index) => index % stride === 0 || index === points.length - 1)
    .join(" ");
  const summary = `${title}: ${number(first.value)} at step ${first.step}, ${number(last.value)} at step ${last.step}, at most ${number(peak)}`;
  return (
    <figure class="plot">
      <figcaption class="line small">
        <span class="grow">{title}</span>
        <span class="muted">
          now {number(last.value)} · peak {number(peak)}
        </span>
      </figcaption>
      <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" role="img" aria-label={summary}>
        <polygon points={`0,${SIZE} ${line} ${SIZE},${SIZE}`} />
        <polyline points={line} />
      </svg>
      <div class="line muted small" aria-hidden="true">
        <span class="grow">step {first.step}</span>
        <span>step {last.step}</span>
      </div>
    </figure>
  );
}
