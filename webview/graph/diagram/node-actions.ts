/** What the menu of a node on the diagram offers. */
import { END, pathIn, START } from "../../../src/protocol/names";
import type { DiagramNode } from "../../../src/protocol/client/diagram";
import type { NodePath } from "../../../src/protocol/client/views";
import { act } from "../../shared/host";
import type { MenuItems } from "../../shared/menu";
import { breakpoints, status } from "../../shared/session";
import { filterFor } from "../timeline/filter";
import { typed } from "../timeline/view";

export function isTerminal({ name }: DiagramNode): boolean {
  return name === START || name === END;
}

/** A graph that a node calls is no node itself. */
export function takesBreakpoint(node: DiagramNode): boolean {
  return !isTerminal(node) && !node.called;
}

export function findNode(): void {
  void act("editor/findNode", {});
}

/** What its fold control does, if it has one. */
export function foldOf({ subgraph, contents, hooksAre }: DiagramNode): { folds: boolean; label: string } | undefined {
  if (subgraph) return { folds: !contents, label: contents ? "Unfold" : "Fold" };
  return hooksAre && { folds: hooksAre === "drawn", label: `${hooksAre === "drawn" ? "Fold" : "Unfold"} Middleware` };
}

export function toggleBreakpoint({ path }: DiagramNode): void {
  void act("editor/toggleBreakpoint", { path });
}

/** `graphPath` is the subgraph that the cursor is in, "" at the root. Only its own nodes can run next. */
export function nodeActions(node: DiagramNode, graphPath: NodePath | undefined): MenuItems {
  const { name, path, source } = node;
  const elsewhere = status.value?.phase !== "stopped" || path !== pathIn(graphPath, name);
  const checkpointId = status.value?.cursorId;
  const route = { disabled: elsewhere, run: () => act("langgraph/route", { checkpointId, next: [name] }) };
  if (name === START || node.called) return [];
  if (name === END) return [{ label: "End the Run Here", ...route }];
  const hasBreakpoint = breakpoints.value.some((breakpoint) => breakpoint.path === path);
  return [
    { label: hasBreakpoint ? "Remove Breakpoint" : "Add Breakpoint", run: () => toggleBreakpoint(node) },
    {
      label: hasBreakpoint ? "Edit Breakpoint…" : "Add Conditional Breakpoint…",
      run: () => act("editor/editBreakpoint", { path }),
    },
    { label: "Go to Source", disabled: !source, run: () => source && act("editor/openSource", source) },
    { label: "Show Its Steps", run: () => (typed.value = filterFor("node", path)) },
    { label: "Run This Node Next", ...route },
    { label: "Run Node Alone", disabled: elsewhere, run: () => act("editor/runNode", { path }) },
  ];
}
