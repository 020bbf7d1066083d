/**
 * Node breakpoints are VS Code's function breakpoints, named by node path: it lists, keeps and sends them. It has one
 * list for all graphs, so the graph on which one was set is remembered here. One typed into that list holds in any.
 */
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import { hitCountProblem, isCallName } from "../../protocol/breakpoints";
import type { Status } from "../../protocol/client/status";
import type { NodePath } from "../../protocol/client/views";
import type { NodeBreakpoint } from "../../protocol/webview/messages";
import { plain } from "../notifications";
import { ask } from "../quick-input";

type Graph = Pick<Status["graph"], "key" | "cwd">;

const OWNERS = "breakpointGraphs";

function functionBreakpoints(): vscode.FunctionBreakpoint[] {
  return vscode.debug.breakpoints.filter((breakpoint) => breakpoint instanceof vscode.FunctionBreakpoint);
}

export class NodeBreakpoints {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private areDeactivated = false;

  constructor(private readonly memory: vscode.Memento) {}

  register(): vscode.Disposable[] {
    return [this.changes, vscode.debug.onDidChangeBreakpoints(() => this.changes.fire())];
  }

  shownOn(graph: Graph): NodeBreakpoint[] {
    return this.of(graph).map(({ functionName, enabled, condition, hitCondition }) => ({
      path: functionName,
      enabled: enabled && !this.areDeactivated && !hitCountProblem(hitCondition),
      conditional: Boolean(condition || hitCondition),
    }));
  }

  /** Adds its graph to each breakpoint that VS Code sends. */
  withGraphs(sent: DebugProtocol.FunctionBreakpoint[]): (DebugProtocol.FunctionBreakpoint & { graph?: Graph })[] {
    const unmatched = functionBreakpoints().filter(({ enabled }) => enabled);
    // No API tells of Deactivate Breakpoints, but VS Code then sends none.
    if (unmatched.length > 0) this.areDeactivated = sent.length === 0;
    this.changes.fire();
    return sent.map((breakpoint) => {
      // Both lists are in the same order, so namesakes pair up.
      const at = unmatched.findIndex(({ functionName }) => functionName === breakpoint.name);
      return at < 0 ? breakpoint : { ...breakpoint, graph: this.owners[unmatched.splice(at, 1)[0]!.id] };
    });
  }

  toggle(graph: Graph, path: NodePath): void {
    const existing = this.of(graph, path);
    if (existing.length > 0) vscode.debug.removeBreakpoints(existing);
    else this.add(graph, new vscode.FunctionBreakpoint(path));
  }

  async edit(graph: Graph, path: NodePath): Promise<void> {
    const existing = this.of(graph, path);
    const title = `Breakpoint before ${path}`;
    const condition = await ask({
      title,
      prompt: isCallName(path)
        ? "Condition: an expression over input, the call's arguments or messages, and state, in the graph's language. Leave it empty to always stop."
        : "Condition: an expression over state, in the graph's language. For a Send, state is its input. Leave it empty to always stop.",
      value: existing[0]?.condition,
    });
    if (condition === undefined) return;
    const hits = await ask({
      title,
      prompt: `Hit count: the ${isCallName(path) ? "call of the turn at which to stop" : "visit at which to stop, as the diagram counts them"}. Leave it empty to stop at each.`,
      value: existing[0]?.hitCondition,
      validateInput: (text) => plain(hitCountProblem(text) ?? ""),
    });
    if (hits === undefined) return;
    vscode.debug.removeBreakpoints(existing);
    this.add(graph, new vscode.FunctionBreakpoint(path, true, condition.trim() || undefined, hits.trim() || undefined));
  }

  add({ key, cwd }: Graph, breakpoint: vscode.FunctionBreakpoint): void {
    const kept = Object.entries(this.owners).filter(([id]) => functionBreakpoints().some((other) => other.id === id));
    void this.memory.update(OWNERS, { ...Object.fromEntries(kept), ...(key && { [breakpoint.id]: { key, cwd } }) });
    vscode.debug.addBreakpoints([breakpoint]);
  }

  /** By breakpoint id, which VS Code keeps from one window to the next. */
  private get owners(): Record<string, Graph> {
    return this.memory.get(OWNERS, {});
  }

  /** Before an application's first call, the graph has no key and may be any of the project's. */
  private of({ key, cwd }: Graph, path?: NodePath): vscode.FunctionBreakpoint[] {
    const { owners } = this;
    return functionBreakpoints().filter(({ id, functionName }) => {
      const owner = owners[id];
      const isOwn = !owner || (owner.cwd === cwd && (owner.key === key || key === ""));
      return (path === undefined || functionName === path) && isOwn;
    });
  }
}
