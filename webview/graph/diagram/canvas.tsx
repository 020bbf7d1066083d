/** The drawing under a camera, with the run painted on it. It works by pointer and by keyboard. */
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { NodePath } from "../../../src/protocol/client/views";
import { ToolButton } from "../../shared/controls";
import { nodeLabel } from "../../shared/format";
import { openMenu } from "../../shared/menu";
import { breakpoints, revision, status } from "../../shared/session";
import { useRequest } from "../../shared/use-request";
import { createCamera, type Camera } from "./camera";
import { paint, stateOf, visitsOf, type Drawing, type PlacedNode } from "./drawing";
import { isTerminal, nodeActions, toggleBreakpoint } from "./node-actions";
import { NodeOverlay } from "./node-overlay";

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface CanvasProps {
  drawing: Drawing;
  graphPath?: NodePath;
  onFold(node: PlacedNode): void;
  /** More buttons, beside those for zooming. */
  children: ComponentChildren;
}

export function Canvas({ drawing, graphPath, onFold, children }: CanvasProps): VNode {
  const viewport = useRef<HTMLDivElement>(null);
  const stage = useRef<HTMLDivElement>(null);
  const picture = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(null);
  const [focusedPath, setFocusedPath] = useState<NodePath>();
  const trace = useRequest("langgraph/trace", {}, revision.value).body;
  const { nodes } = drawing;
  const active = nodes.find((node) => !node.frame && !["idle", "visited"].includes(stateOf(node.path, trace)));
  const tabStop = nodes.find((node) => node.path === focusedPath) ?? active ?? nodes[0];

  useLayoutEffect(() => {
    camera.current = createCamera(viewport.current!, stage.current!);
    return camera.current.dispose;
  }, []);
  useLayoutEffect(() => {
    picture.current!.replaceChildren(drawing.svg);
    camera.current!.frame(drawing);
  }, [drawing]);
  useLayoutEffect(() => paint(drawing, trace), [drawing, trace]);
  useLayoutEffect(() => active && camera.current!.reveal(active.box), [active]);

  function onMenu(node: PlacedNode, anchor: HTMLElement): void {
    const fold = node.subgraph && { label: node.frame ? "Fold" : "Unfold", run: () => onFold(node) };
    const items = [...nodeActions(node, graphPath), fold];
    if (items.some(Boolean)) openMenu(anchor, nodeLabel(node.path), items);
  }

  function focus(node: PlacedNode | undefined): void {
    if (!node) return;
    setFocusedPath(node.path);
    camera.current!.reveal(node.frame ? { ...node.box, height: 0 } : node.box);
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
    else if (event.key === "F9" && node && !isTerminal(node)) toggleBreakpoint(node);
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
        aria-label="Nodes. Arrow keys move between them."
        onKeyDown={onKeyDown}
        onKeyUp={(event) => event.key === "Tab" && focus(tabStop)}
      >
        <div class="stage" ref={stage}>
          <div ref={picture} />
          {nodes.map((node) => (
            <NodeOverlay
              key={node.path}
              node={node}
              state={stateOf(node.path, trace)}
              visits={visitsOf(node.path, trace)}
              breakpoint={breakpoints.value.find(({ path }) => path === node.path)}
              entered={node.frame && !!active?.path.startsWith(`${node.path}/`)}
              inCycle={status.value?.cycle?.includes(node.path) ?? false}
              tabStop={node === tabStop}
              onMenu={onMenu}
              onFold={onFold}
            />
          ))}
        </div>
      </div>
      <div class="diagram-tools" role="group" aria-label="View">
        <ToolButton icon="zoom-in" label="Zoom In" onClick={() => camera.current!.zoomBy(ZOOM_STEP)} />
        <ToolButton icon="zoom-out" label="Zoom Out" onClick={() => camera.current!.zoomBy(1 / ZOOM_STEP)} />
        <ToolButton icon="screen-full" label="Fit to View" onClick={() => camera.current!.fit()} />
        {children}
      </div>
    </>
  );
}
