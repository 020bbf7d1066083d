/** The geometry of the view: where the drawing goes in its pane, and which visit counts have room. */
export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  x: number;
  y: number;
}

/** The drawing is scaled by `k`, then moved by `x` and `y`. */
export interface View {
  x: number;
  y: number;
  k: number;
}

/** Leaves room for a node's marks. */
const MARGIN = 28;
/** The smallest scale at which names can be made out. */
const LEGIBLE = 0.5;
/** A count with its node's name, as diagram.css sizes it. */
const COUNT = { width: 34, perLetter: 6, widest: 130, height: 18 };

function around(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export function scaleToFit({ width, height }: Size, pane: Size): number {
  return Math.min((pane.width - 2 * MARGIN) / width, (pane.height - 2 * MARGIN) / height);
}

export function isInView(box: Box, { x, y, k }: View, pane: Size): boolean {
  return spans(x + box.x * k, box.width * k, pane.width) && spans(y + box.y * k, box.height * k, pane.height);
}

/** Less than half of it shows. */
export function isOutOfView(box: Box, { x, y, k }: View, pane: Size): boolean {
  const [left, top] = [x + (box.x + box.width / 2) * k, y + (box.y + box.height / 2) * k];
  return left < 0 || left > pane.width || top < 0 || top > pane.height;
}

function spans(start: number, length: number, pane: number): boolean {
  return start >= MARGIN / 2 && start + length <= pane - MARGIN / 2;
}

/** The first box, and as many of the others as fit with it at scale `k`. */
function aroundThoseThatFit(boxes: Box[], k: number, pane: Size): Box | undefined {
  let shown = boxes[0];
  for (const box of boxes) {
    const wider = around([shown!, box]);
    // A scale that was chosen to fit them may miss by a rounding error.
    if (scaleToFit(wider, pane) >= k - 1e-9) shown = wider;
  }
  return shown;
}

/** The usual scale, or a smaller one if that brings more of the boxes into view and can still be read. */
export function scaleFor(boxes: Box[], usual: number, pane: Size): number {
  if (boxes.length < 2) return usual;
  return Math.min(usual, Math.max(LEGIBLE, scaleToFit(aroundThoseThatFit(boxes, LEGIBLE, pane)!, pane)));
}

/** At scale `k`, a view of as many boxes as fit, the first ones first. It moves only along an axis that needs it. */
export function viewOf(boxes: Box[], k: number, from: View, drawing: Size, pane: Size): View {
  const shown = aroundThoseThatFit(boxes, k, pane);
  function offset(axis: "x" | "y", side: "width" | "height"): number {
    const [whole, room] = [drawing[side] * k, pane[side]];
    if (whole <= room - MARGIN) return (room - whole) / 2;
    const [start, length] = [(shown?.[axis] ?? 0) * k, (shown?.[side] ?? 0) * k];
    const stays = !shown || (k === from.k && spans(from[axis] + start, length, room));
    const wanted = stays ? from[axis] : Math.max(MARGIN / 2, (room - length) / 2) - start;
    return Math.min(MARGIN, Math.max(room - MARGIN - whole, wanted));
  }
  return { x: Math.round(offset("x", "width")), y: Math.round(offset("y", "height")), k };
}

/** The drawing's own names are too small to read, so a node's marks carry its name. */
export function isAfar(boost: number): boolean {
  return boost >= 1.6;
}

interface Counted {
  name: string;
  box: Box;
  visits: number;
}

/**
 * From afar the counts are enlarged by `boost`, and would cover each other. The highest win, and a count of one
 * says no more than the node's colour.
 */
export function countsWithRoom<Node extends Counted>(all: Node[], boost: number): Node[] {
  if (!isAfar(boost)) return all;
  const startOf = ({ box }: Node): number => box.x + box.width;
  const endOf = (node: Node): number =>
    startOf(node) + Math.min(COUNT.widest, COUNT.width + COUNT.perLetter * node.name.length) * boost;
  const kept: Node[] = [];
  for (const one of all.filter(({ visits }) => visits > 1).sort((a, b) => b.visits - a.visits)) {
    const covers = (other: Node): boolean =>
      startOf(one) < endOf(other) &&
      startOf(other) < endOf(one) &&
      Math.abs(other.box.y - one.box.y) < COUNT.height * boost;
    if (!kept.some(covers)) kept.push(one);
  }
  return kept;
}
