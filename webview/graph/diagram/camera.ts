/** Pan and zoom. Until the user moves the diagram, it keeps itself fitted to the pane. */
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from "d3-zoom";
import type { Box } from "./drawing";

const MARGIN = 28;
const LARGEST_FIT = 1.2;
/** A large graph opens at a size that can be read, not whole. */
const READABLE = 0.75;

export interface Camera {
  /** Takes the size of a new drawing. */
  frame(size: { width: number; height: number }): void;
  fit(): void;
  zoomBy(factor: number): void;
  panBy(x: number, y: number): void;
  /** Pans only if the box is out of view. */
  reveal(box: Box): void;
  dispose(): void;
}

export function createCamera(viewport: HTMLElement, stage: HTMLElement): Camera {
  const surface = select(viewport);
  let size = { width: 1, height: 1 };
  let smallestFit: number | undefined = READABLE;
  let subject: Box | undefined;

  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.005, 4])
    .clickDistance(4)
    .on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      stage.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
      if (sourceEvent) smallestFit = undefined;
    });
  surface.call(behaviour).on("dblclick.zoom", null);

  function reveal(box: Box): void {
    subject = box;
    const transform = zoomTransform(viewport);
    const [left, top] = transform.apply([box.x, box.y]);
    const [right, bottom] = transform.apply([box.x + box.width, box.y + box.height]);
    if (left >= 0 && top >= 0 && right <= viewport.clientWidth && bottom <= viewport.clientHeight) return;
    behaviour.translateTo(surface, box.x + box.width / 2, box.y + box.height / 2);
  }

  function refit(): void {
    const { clientWidth, clientHeight } = viewport;
    if (smallestFit === undefined || clientWidth <= 2 * MARGIN || clientHeight <= 2 * MARGIN) return;
    const whole = Math.min((clientWidth - 2 * MARGIN) / size.width, (clientHeight - 2 * MARGIN) / size.height);
    const scale = Math.max(smallestFit, Math.min(LARGEST_FIT, whole));
    const left = (clientWidth - size.width * scale) / 2;
    const top = Math.max(MARGIN, (clientHeight - size.height * scale) / 2);
    behaviour.transform(surface, zoomIdentity.translate(Math.round(left), Math.round(top)).scale(scale));
    if (subject) reveal(subject);
  }

  const resizes = new ResizeObserver(refit);
  resizes.observe(viewport);

  return {
    reveal,
    frame(next) {
      size = next;
      subject = undefined;
      refit();
    },
    fit() {
      smallestFit = 0;
      refit();
    },
    zoomBy(factor) {
      smallestFit = undefined;
      behaviour.scaleBy(surface, factor);
    },
    panBy(x, y) {
      smallestFit = undefined;
      const { k } = zoomTransform(viewport);
      behaviour.translateBy(surface, x / k, y / k);
    },
    dispose: () => resizes.disconnect(),
  };
}
