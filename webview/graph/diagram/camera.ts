/** Pan and zoom. It follows the run and fits itself to the pane, but gives way to the user. */
import { signal, type ReadonlySignal } from "@preact/signals";
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from "d3-zoom";
import { isInView, scaleFor, scaleToFit, viewOf, type Box, type Size, type View } from "./framing";

const LARGEST_FIT = 1.2;
/** A large graph opens at a size that can be read, not whole. */
const READABLE = 0.75;
/** How long after the user's own move a run leaves the view alone. */
const GIVE_WAY_MS = 4000;

export interface Camera {
  /** What it shows, which changes with each move. */
  sight: ReadonlySignal<{ view: View; pane: Size }>;
  /** Takes the size of a new drawing. */
  frame(size: Size): void;
  /** Keeps the boxes in view, also when the pane changes its size, until the user moves the view. */
  follow(boxes: Box[]): void;
  /** The user has asked for a step, and wants to see where it leads. */
  takeOver(): void;
  /** Shows a box that the user asked for. With `readably`, it may zoom in. */
  reveal(box: Box, readably?: boolean): void;
  fit(): void;
  zoomBy(factor: number): void;
  panBy(x: number, y: number): void;
  dispose(): void;
}

/** `onBoost` is told how much marks must be enlarged to stay readable. */
export function createCamera(viewport: HTMLElement, stage: HTMLElement, onBoost: (boost: number) => void): Camera {
  const surface = select(viewport);
  const pane = (): Size => ({ width: viewport.clientWidth, height: viewport.clientHeight });
  const sight = signal<{ view: View; pane: Size }>({ view: zoomIdentity, pane: pane() });
  let drawing = { width: 1, height: 1 };
  let subjects: Box[] = [];
  /** Nothing once the user has chosen a scale. */
  let smallestFit: number | undefined = READABLE;
  let isUsersView = false;
  let isFollowing = true;
  let movedAt = -Infinity;

  function noteMove(): void {
    isUsersView = true;
    isFollowing = false;
    movedAt = performance.now();
  }

  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.005, 4])
    .clickDistance(4)
    .on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, Event | null>) => {
      stage.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
      sight.value = { ...sight.peek(), view: { x, y, k } };
      // In steps, as each change restyles every node.
      onBoost(Math.max(1, 1.25 ** Math.round(Math.log(0.85 / k) / Math.log(1.25))));
      if (sourceEvent) noteMove();
      if (sourceEvent instanceof WheelEvent) smallestFit = undefined;
    });
  surface.call(behaviour).on("dblclick.zoom", null);

  function show(boxes: Box[], scale: number): void {
    if (scaleToFit(drawing, pane()) <= 0) return;
    const { x, y, k } = viewOf(boxes, scale, zoomTransform(viewport), drawing, pane());
    behaviour.transform(surface, zoomIdentity.translate(x, y).scale(k));
  }

  function showSubjects(): void {
    isUsersView = false;
    if (smallestFit === undefined) return show(subjects, zoomTransform(viewport).k);
    const usual = Math.max(smallestFit, Math.min(LARGEST_FIT, scaleToFit(drawing, pane())));
    show(subjects, scaleFor(subjects, usual, pane()));
  }

  const canSee = (box: Box): boolean => isInView(box, zoomTransform(viewport), pane());
  function keepInView(): void {
    if (isFollowing && (!isUsersView || !subjects.every(canSee))) showSubjects();
  }
  const resizes = new ResizeObserver(() => {
    sight.value = { ...sight.peek(), pane: pane() };
    keepInView();
  });
  resizes.observe(viewport);

  return {
    sight,
    frame(size) {
      drawing = size;
      subjects = [];
      if (!isUsersView) showSubjects();
    },
    follow(boxes) {
      subjects = boxes;
      isFollowing ||= performance.now() - movedAt > GIVE_WAY_MS;
      keepInView();
    },
    takeOver() {
      movedAt = -Infinity;
    },
    reveal(box, readably) {
      const { k } = zoomTransform(viewport);
      const zoomsIn = readably && k < READABLE;
      if (!zoomsIn && canSee(box)) return;
      if (zoomsIn) smallestFit = READABLE;
      noteMove();
      show([box], zoomsIn ? READABLE : k);
    },
    fit() {
      smallestFit = 0;
      isFollowing = true;
      showSubjects();
    },
    zoomBy(factor) {
      noteMove();
      smallestFit = undefined;
      behaviour.scaleBy(surface, factor);
    },
    panBy(x, y) {
      noteMove();
      const { k } = zoomTransform(viewport);
      behaviour.translateBy(surface, x / k, y / k);
    },
    dispose: () => resizes.disconnect(),
  };
}
