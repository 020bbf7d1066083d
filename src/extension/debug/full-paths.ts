/** Offers the full path for a function breakpoint that the user has named after a node inside a subgraph. */
import * as vscode from "vscode";
import { pathsEndingIn } from "../../protocol/breakpoints";
import { inform } from "../notifications";
import type { GraphSession } from "./graph-session";
import type { NodeBreakpoints } from "./node-breakpoints";

const MOST_BUTTONS = 3;

export async function offerFullPaths(
  session: GraphSession | undefined,
  breakpoints: NodeBreakpoints,
  { added, changed }: vscode.BreakpointsChangeEvent,
): Promise<void> {
  const named = [...added, ...changed].filter((breakpoint) => breakpoint instanceof vscode.FunctionBreakpoint);
  if (session?.state.phase !== "ready" || named.length !== 1 || !named[0]!.enabled) return;
  const { functionName, condition, hitCondition } = named[0]!;
  const { graph } = session.status;
  if (!breakpoints.shownOn(graph).some(({ path }) => path === functionName)) return;
  const paths = (await session.request("langgraph/diagram", {})).nodes.map(({ path }) => path);
  const meant = paths.includes(functionName) ? [] : pathsEndingIn(functionName, paths);
  if (meant.length === 0) return;
  const question = `"${functionName}" is inside a subgraph, so its breakpoint needs the full path.`;
  const chosen = await inform(question, ...meant.slice(0, MOST_BUTTONS));
  if (chosen === undefined) return;
  vscode.debug.removeBreakpoints(named);
  breakpoints.add(graph, new vscode.FunctionBreakpoint(chosen, true, condition, hitCondition));
}
