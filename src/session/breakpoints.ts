/** Node, call, data and line breakpoints: which there are, which one holds at a checkpoint, and why one never can. */
import { hitCountProblem, isCallName, pathsEndingIn } from "../protocol/breakpoints";
import { lineDebuggerFor, type LineDebugger } from "../protocol/client/line-debugging";
import type { Status } from "../protocol/client/status";
import type { NodePath } from "../protocol/client/views";
import { messageOf } from "../protocol/errors";
import { END, START } from "../protocol/names";
import type { Thread } from "../store/thread";
import { holdsAt, type Counted } from "./breakpoint-hits";
import type { Evaluate } from "./inspect/evaluate";
import { nodesAtLine } from "./line-breakpoints";
import type { Position } from "./position";
import { isCalledTask, type Shapes } from "./shapes";
import type { Stop } from "./stop";

type GraphName = Pick<Status["graph"], "key" | "cwd">;

export interface BreakpointRequest extends Pick<Counted, "path" | "condition" | "hitCondition"> {
  /** It holds only there. Without one, in any graph. */
  graph?: GraphName;
}

export interface Breakpoint extends BreakpointRequest, Counted {
  id: number;
}

export interface LineRequest extends Pick<Counted, "condition" | "hitCondition"> {
  line: number;
  logMessage?: string;
}

interface LineBreakpoint extends LineRequest {
  id: number;
  file: string;
  /** What it stands for, as of these shapes. */
  bound?: { shapes: Shapes; breakpoints: Breakpoint[] };
}

/** The graph that is debugged. */
interface Debugged {
  graph: GraphName;
  file: string;
  shapes: Shapes;
  /** It is one of an application's, whose next call may be of any other. */
  isAmongOthers?: boolean;
}

/** The path of a line breakpoint that is in no known node. A subgraph that a node calls may yet bring one. */
const UNPLACED = "";
const NOT_LOADED = "The graph is not loaded yet.";

export interface BreakpointView {
  id: number;
  line?: number;
  verified: boolean;
  message?: string;
}

export class Breakpoints {
  private list: Breakpoint[] = [];
  private lines: LineBreakpoint[] = [];
  private debuggers: LineDebugger[] = [];
  private areOff = false;
  private catchesFailedCalls = false;
  private lastId = 0;

  /** `debugged` gives nothing until the graph has loaded. */
  constructor(private readonly debugged: () => Debugged | undefined) {}

  /** The same breakpoints, now and after any change, as they apply to another graph. */
  inGraph(debugged: () => Debugged): Breakpoints {
    return Object.create(this, { debugged: { value: debugged } }) as Breakpoints;
  }

  /** Those that hold. */
  get all(): Breakpoint[] {
    if (this.areOff) return [];
    const own = this.list.filter((breakpoint) => !this.isForeign(breakpoint));
    return [...own, ...this.lines.flatMap((line) => this.atNodes(line))];
  }

  /** The client's debuggers for line breakpoints. */
  get lineDebuggers(): LineDebugger[] {
    return this.areOff ? [] : this.debuggers;
  }

  offerLineDebuggers(debuggers: LineDebugger[]): void {
    this.debuggers = debuggers;
  }

  get stopsAtFailedCalls(): boolean {
    return this.catchesFailedCalls && !this.areOff;
  }

  /** Any task may make a call. */
  get anyAtCalls(): boolean {
    return this.stopsAtFailedCalls || this.all.some(({ path }) => isCallName(path));
  }

  catchFailedCalls(isOn: boolean): void {
    this.catchesFailedCalls = isOn;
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

  replaceLines(file: string, requests: LineRequest[]): LineBreakpoint[] {
    const textOf = ({ line, condition, hitCondition, logMessage }: LineRequest): string =>
      JSON.stringify([line, condition, hitCondition, logMessage]);
    const fresh = requests.map((request) => {
      const kept = this.lines.find((old) => old.file === file && textOf(old) === textOf(request));
      return kept ?? { ...request, file, id: ++this.lastId };
    });
    this.lines = [...this.lines.filter((other) => other.file !== file), ...fresh];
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

  /** Whether each can hold, and if not, why. */
  views(
    breakpoints: (Breakpoint | LineBreakpoint)[] = this.areOff ? [] : [...this.list, ...this.lines],
  ): BreakpointView[] {
    const paths = this.debugged()
      ?.shapes.paths()
      .filter((path) => path !== START && path !== END);
    return breakpoints.map((breakpoint) => {
      if ("line" in breakpoint) return { id: breakpoint.id, line: breakpoint.line, ...this.verdictOn(breakpoint) };
      const message = hitCountProblem(breakpoint.hitCondition) ?? this.problemOf(breakpoint, paths);
      return { id: breakpoint.id, verified: message === undefined, message };
    });
  }

  /** Nothing where the language's own debugger has it. Editors send every session all of their breakpoints. */
  private atNodes(breakpoint: LineBreakpoint): Breakpoint[] {
    const debugged = this.debugged();
    const { id, file, line, condition, hitCondition, logMessage, bound } = breakpoint;
    if (!debugged || logMessage || lineDebuggerFor(debugged.file, this.debuggers)) return [];
    const { shapes } = debugged;
    if (bound?.shapes.root === shapes.root && bound.shapes.details === shapes.details) return bound.breakpoints;
    const nodes = nodesAtLine(shapes, file, line);
    const breakpoints = (nodes.length > 0 ? nodes : [UNPLACED]).map((path): Breakpoint => ({
      id,
      reason: "breakpoint",
      path,
      condition,
      hitCondition,
      verdicts: new Map(),
    }));
    breakpoint.bound = { shapes, breakpoints };
    return breakpoints;
  }

  private verdictOn(breakpoint: LineBreakpoint): Pick<BreakpointView, "verified" | "message"> {
    const refused = (message: string): Pick<BreakpointView, "verified" | "message"> => ({ verified: false, message });
    const debugged = this.debugged();
    if (!debugged) return refused(NOT_LOADED);
    if (lineDebuggerFor(debugged.file, this.debuggers))
      return refused("It is bound once the language's debugger attaches.");
    if (breakpoint.logMessage) return refused("A logpoint needs the language's own debugger.");
    const nodes = this.atNodes(breakpoint).map(({ path }) => path);
    if (nodes.includes(UNPLACED) && debugged.isAmongOthers)
      return {
        verified: true,
        message: "It stops before a node whose function has this line, once that graph is called.",
      };
    if (nodes.includes(UNPLACED))
      return refused("Without the language's own debugger, only a line in a node's function can stop the run.");
    const problem = hitCountProblem(breakpoint.hitCondition);
    return problem ? refused(problem) : { verified: true, message: `It stops before ${nodes.join(", ")}.` };
  }

  private isForeign({ graph }: Breakpoint): boolean {
    const own = graph && this.debugged()?.graph;
    return !!graph && (graph.key !== own?.key || graph.cwd !== own.cwd);
  }

  private problemOf(breakpoint: Breakpoint, paths: NodePath[] | undefined): string | undefined {
    const { reason, path, graph } = breakpoint;
    if (reason === "function breakpoint" && isCallName(path) && !this.isForeign(breakpoint))
      return /^\w+:\S/.test(path)
        ? undefined
        : "Write the name right after the colon, as in tool:search, or * for all.";
    if (!paths) return NOT_LOADED;
    if (this.debugged()?.isAmongOthers) return undefined;
    if (this.isForeign(breakpoint)) return `It belongs to another graph, ${graph!.key}.`;
    if (reason === "data breakpoint" || paths.includes(path)) return undefined;
    const { shapes } = this.debugged()!;
    if (isCalledTask(shapes.details, path)) return undefined;
    if (shapes.at(path.split("/").slice(0, -1))?.bareState) return "It holds once a task of this name is called.";
    const meant = pathsEndingIn(path, paths);
    if (meant.length > 0) return `The graph has no node "${path}". Write its full path: ${meant.join(" or ")}.`;
    const caller = paths.find((node) => path.startsWith(`${node}/`) && !paths.includes(`${node}/${START}`));
    if (caller !== undefined) return `It holds once "${caller}" calls a subgraph that has this node.`;
    return `The graph has no node "${path}". Inside a subgraph, write its path, as in research/tools.`;
  }
}
