/** The drawing under a camera, with the run painted on it. It works by pointer and by keyboard. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ToolButton } from "../../shared/controls";
import { openMenu } from "../../shared/menu";
import { isInThePast, revision } from "../../shared/session";
import { useRequest } from "../../shared/use-request";
import { findingsOfNodes, type Item } from "../timeline/item";
import { createCamera, type Camera } from "./camera";
import { handleOf, paint, type Drawing, type PlacedNode } from "./drawing";
import { sought } from "./folding";
import { countsWithRoom, isAfar } from "./framing";
import { isActive, marksOf, whereItCameFrom, whereTheRunIs } from "./marks";
import { findNode, foldOf, nodeActions, takesBreakpoint, toggleBreakpoint } from "./node-actions";
import { nameOf, NodeOverlay } from "./node-overlay";
import { OutOfView } from "./out-of-view";
import { useFollowing } from "./use-following";

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
const FIND = { label: "Find Node…", run: findNode };
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface CanvasProps {
  drawing: Drawing;
  cursor?: Item;
  onFold(node: PlacedNode): void;
  /** More buttons, beside those for zooming. */
  children: ComponentChildren;
}

export function Canvas({ drawing, cursor, onFold, children }: CanvasProps): VNode {
  const viewport = useRef<HTMLDivElement>(null);
  const stage = useRef<HTMLDivElement>(null);
  const picture = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(null);
  /** The node that was folded or unfolded, which stays in view in the new drawing. */
  const refolded = useRef<string>(undefined);
  const [focusedKey, setFocusedKey] = useState<string>();
  const [foundKey, setFoundKey] = useState<string>();
  const [boost, setBoost] = useState(1);
  const trace = useRequest("langgraph/trace", { compact: true }, revision.value).body;
  const { nodes, diagram } = drawing;
  const marks = useMemo(() => marksOf(diagram, trace), [diagram, trace]);
  const atRun = whereTheRunIs(nodes, diagram, marks);
  // Who picks an earlier step wants to see its node, more than the next.
  const lookedAt = isInThePast.value ? whereItCameFrom(nodes, diagram, marks) : [];
  const findings = useMemo(() => cursor && findingsOfNodes(cursor), [cursor]);
  const withKey = (wanted: string | undefined): PlacedNode | undefined => nodes.find(({ key }) => key === wanted);
  const tabStop = withKey(focusedKey) ?? atRun[0] ?? nodes[0];
  const counts = nodes.map(({ id, name, box }) => ({ id, name, box, visits: marks.nodes.get(id)!.visits }));
  const counted = new Set(countsWithRoom(counts, boost).map(({ id }) => id));

  useLayoutEffect(() => {
    camera.current = createCamera(viewport.current!, stage.current!, setBoost);
    return camera.current.dispose;
  }, []);
  useLayoutEffect(() => {
    picture.current!.replaceChildren(drawing.svg);
    camera.current!.frame(drawing);
  }, [drawing]);
  useLayoutEffect(() => stage.current!.style.setProperty("--boost", String(boost)), [boost]);
  useLayoutEffect(() => paint(drawing, marks), [drawing, marks]);
  useFollowing(camera, drawing, marks, [...lookedAt, ...atRun]);
  useLayoutEffect(() => {
    const node = withKey(refolded.current);
    refolded.current = undefined;
    if (node) camera.current!.reveal(handleOf(node));
  }, [drawing]);
  useLayoutEffect(() => {
    const node = withKey(sought.value);
    if (!node) return;
    sought.value = undefined;
    setFoundKey(node.key);
    focus(node, true);
  }, [drawing, sought.value]);
  // VS Code may give the page the focus only after it has said which node.
  useLayoutEffect(() => {
    if (foundKey === undefined || document.hasFocus()) return;
    const take = (): void => focus(withKey(foundKey));
    window.addEventListener("focus", take, { once: true });
    return () => window.removeEventListener("focus", take);
  }, [foundKey]);

  function fold(node: PlacedNode): void {
    refolded.current = node.key;
    onFold(node);
  }

  function onMenu(node: PlacedNode, anchor: HTMLElement): void {
    const label = foldOf(node)?.label;
    const folding = label !== undefined && { label, run: () => fold(node) };
    openMenu(anchor, nameOf(node), [...nodeActions(node, cursor?.entry.graphPath), folding, FIND]);
  }

  function focus(node: PlacedNode | undefined, readably = false): void {
    if (!node) return;
    setFocusedKey(node.key);
    camera.current!.reveal(handleOf(node), readably);
    if (document.hasFocus())
      stage.current!.querySelector<HTMLElement>(`[data-node="${node.id}"]`)?.focus({ preventScroll: true });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const index = nodes.findIndex((node) => node.id === (event.target as HTMLElement).dataset.node);
    const node = nodes[index];
    const arrow = ARROWS[event.key];
    if (arrow && event.shiftKey) camera.current!.panBy(-arrow[0] * PAN_STEP, -arrow[1] * PAN_STEP);
    else if (arrow) focus(nodes[index + arrow[0] + arrow[1]]);
    else if (event.key === "+" || event.key === "=") camera.current!.zoomBy(ZOOM_STEP);
    else if (event.key === "-") camera.current!.zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") camera.current!.fit();
    else if (event.key === "F9" && node && takesBreakpoint(node)) toggleBreakpoint(node);
    else if (event.key === "/") findNode();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <>
      <div
        class="viewport"
        ref={viewport}
        role="group"
        aria-label="Nodes. Arrow keys move between them, and / finds one."
        tabIndex={-1}
        onKeyDown={onKeyDown}
        onPointerDown={() => setFoundKey(undefined)}
        onClick={(event) => !(event.target as Element).closest("button") && viewport.current!.focus()}
        onKeyUp={(event) => event.key === "Tab" && focus(tabStop)}
      >
        <div class="stage" ref={stage}>
          <div ref={picture} />
          {nodes.map((node) => (
            <NodeOverlay
              key={node.key}
              node={node}
              mark={marks.nodes.get(node.id)!}
              isLookedAt={lookedAt.includes(node)}
              finding={node.called ? undefined : findings?.get(node.path)}
              showsCount={counted.has(node.id)}
              isAfar={isAfar(boost)}
              found={node.key === foundKey && node.key === focusedKey}
              tabStop={node === tabStop}
              onMenu={onMenu}
              onFold={fold}
            />
          ))}
        </div>
      </div>
      {camera.current && (
        <OutOfView
          nodes={atRun.filter(({ id }) => isActive(marks.nodes.get(id)!.state))}
          sight={camera.current.sight}
          onShow={(node) => focus(node, true)}
        />
      )}
      <div class="diagram-tools" role="group" aria-label="View">
        <ToolButton icon="zoom-in" label="Zoom In" onClick={() => camera.current!.zoomBy(ZOOM_STEP)} />
        <ToolButton icon="zoom-out" label="Zoom Out" onClick={() => camera.current!.zoomBy(1 / ZOOM_STEP)} />
        <ToolButton icon="screen-full" label="Fit to View" onClick={() => camera.current!.fit()} />
        {children}
      </div>
    </>
  );
}
