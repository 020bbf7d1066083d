/** Node breakpoints are VS Code's function breakpoints, named by node path: it lists, keeps and sends them. */
import * as vscode from "vscode";
import type { NodePath } from "../../protocol/client/views";
import type { NodeBreakpoint } from "../../protocol/webview/messages";

function functionBreakpoints(): vscode.FunctionBreakpoint[] {
  return vscode.debug.breakpoints.filter((breakpoint) => breakpoint instanceof vscode.FunctionBreakpoint);
}

function breakpointsOn(path: NodePath): vscode.FunctionBreakpoint[] {
  return functionBreakpoints().filter(({ functionName }) => functionName === path);
}

export function nodeBreakpoints(): NodeBreakpoint[] {
  return functionBreakpoints().map(({ functionName, enabled, condition, hitCondition }) => ({
    path: functionName,
    enabled,
    conditional: Boolean(condition || hitCondition),
  }));
}

export function toggleBreakpoint(path: NodePath): void {
  const existing = breakpointsOn(path);
  if (existing.length > 0) vscode.debug.removeBreakpoints(existing);
  else vscode.debug.addBreakpoints([new vscode.FunctionBreakpoint(path)]);
}

export async function editBreakpoint(path: NodePath): Promise<void> {
  const existing = breakpointsOn(path);
  const title = `Breakpoint before ${path}`;
  const condition = await vscode.window.showInputBox({
    title,
    prompt: "Condition: an expression over state, in the graph's language. Leave it empty to always stop.",
    value: existing[0]?.condition,
  });
  if (condition === undefined) return;
  const hits = await vscode.window.showInputBox({
    title,
    prompt: "Hit count: the visit at which to stop. Leave it empty to stop at each.",
    value: existing[0]?.hitCondition,
  });
  if (hits === undefined) return;
  vscode.debug.removeBreakpoints(existing);
  vscode.debug.addBreakpoints([
    new vscode.FunctionBreakpoint(path, true, condition.trim() || undefined, hits.trim() || undefined),
  ]);
}
