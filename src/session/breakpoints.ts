/** Node and data breakpoints: which there are, which one holds at a checkpoint, and why one never can. */
import { hitCountProblem, pathsEndingIn } from "../protocol/breakpoints";
import type { LineDebugger } from "../protocol/client/line-debugging";
import type { NodePath, Status } from "../protocol/client/views";
import { messageOf } from "../protocol/errors";
import { END, START } from "../protocol/names";
import type { Thread } from "../store/thread";
import { holdsAt, type Counted } from "./breakpoint-hits";
import type { Evaluate } from "./inspect/evaluate";
import type { Position } from "./position";
import type { Shapes } from "./shapes";
import type { Stop } from "./stop";

type GraphName = Pick<Status["graph"], "key" | "cwd">;

export interface BreakpointRequest extends Pick<Counted, "path" | "condition" | "hitCondition"> {
  /** It holds only there. Without one, in any graph. */
  graph?: GraphName;
}

export interface Breakpoint extends BreakpointRequest, Counted {
  id: number;
}

export interface BreakpointView {
  id: number;
  verified: boolean;
  message?: string;
}

export class Breakpoints {
  /** The graph that is debugged, once it has loaded. */
  graph?: GraphName;
  private list: Breakpoint[] = [];
  private debuggers: LineDebugger[] = [];
  private areOff = false;
  private lastId = 0;

  /** Those that hold. */
  get all(): Breakpoint[] {
    return this.areOff ? [] : this.list.filter((breakpoint) => !this.isForeign(breakpoint));
  }

  /** The client's debuggers for line breakpoints. */
  get lineDebuggers(): LineDebugger[] {
    return this.areOff ? [] : this.debuggers;
  }

  offerLineDebuggers(debuggers: LineDebugger[]): void {
    this.debuggers = debuggers;
  }

  /** For Run Without Debugging. */
  turnOff(areOff: boolean): void {
    this.areOff = areOff;
  }

  /** Clients send the whole list at each change. One that is still in it keeps its id. */
  replace(reason: Breakpoint["reason"], requests: BreakpointRequest[]): Breakpoint[] {
    const textOf = ({ path, condition, hitCondition, graph }: BreakpointRequest): string =>
      JSON.stringify([path, condition, hitCondition, graph?.key, graph?.cwd]);
    const fresh = requests.map((request) => {
      const kept = this.list.find((old) => old.reason === reason && textOf(old) === textOf(request));
      return kept ?? { ...request, reason, id: ++this.lastId, verdicts: new Map() };
    });
    this.list = [...this.list.filter((other) => other.reason !== reason), ...fresh];
    return fresh;
  }

  anyAt(node: NodePath): boolean {
    return this.all.some(({ path }) => path === node);
  }

  anyInside(node: NodePath): boolean {
    return this.all.some(({ path }) => path.startsWith(`${node}/`));
  }

  async stopAt(thread: Thread, position: Position, evaluate: Evaluate): Promise<Stop | undefined> {
    for (const breakpoint of this.all) {
      const { id, reason, path } = breakpoint;
      try {
        if (!(await holdsAt(thread, breakpoint, position, evaluate))) continue;
      } catch (error) {
        const problem = `The condition of the breakpoint on ${path} failed: ${messageOf(error)}`;
        return { reason, breakpointIds: [id], problem };
      }
      return { reason, breakpointIds: [id], changedKey: reason === "data breakpoint" ? path : undefined };
    }
    return undefined;
  }

  /** Whether each can hold, and if not, why. There are no `shapes` until the graph is loaded. */
  views(shapes: Shapes | undefined, breakpoints = this.areOff ? [] : this.list): BreakpointView[] {
    const paths = shapes?.paths().filter((path) => path !== START && path !== END);
    return breakpoints.map((breakpoint) => {
      const message = hitCountProblem(breakpoint.hitCondition) ?? this.problemOf(breakpoint, paths);
      return { id: breakpoint.id, verified: message === undefined, message };
    });
  }

  private isForeign({ graph }: Breakpoint): boolean {
    return !!graph && (graph.key !== this.graph?.key || graph.cwd !== this.graph.cwd);
  }

  private problemOf(breakpoint: Breakpoint, paths: NodePath[] | undefined): string | undefined {
    const { reason, path, graph } = breakpoint;
    if (!paths) return "The graph is not loaded yet.";
    if (this.isForeign(breakpoint)) return `It belongs to another graph, ${graph!.key}.`;
    if (reason === "data breakpoint" || paths.includes(path)) return undefined;
    const meant = pathsEndingIn(path, paths);
    if (meant.length > 0) return `The graph has no node "${path}". Write its full path: ${meant.join(" or ")}.`;
    const caller = paths.find((node) => path.startsWith(`${node}/`) && !paths.includes(`${node}/${START}`));
    if (caller !== undefined) return `It holds once "${caller}" calls a subgraph that has this node.`;
    return `The graph has no node "${path}". Inside a subgraph, write its path, as in research/tools.`;
  }
}
