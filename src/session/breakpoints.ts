/** Node and data breakpoints, and whether one holds at a checkpoint. */
import type { LineDebugger } from "../protocol/client/line-debugging";
import type { NodePath } from "../protocol/client/views";
import { messageOf } from "../protocol/errors";
import { END, START } from "../protocol/names";
import type { CheckpointRecord } from "../store/records";
import type { Thread } from "../store/thread";
import { sameValue } from "./inspect/changes";
import type { Evaluate } from "./inspect/evaluate";
import { innermost, turnBack, type Level, type Position } from "./position";
import { pathOf, type Shapes } from "./shapes";
import type { Stop } from "./stop";

export interface BreakpointRequest {
  /** A node's path, or for a data breakpoint a state key behind its subgraph's path. */
  path: NodePath;
  condition?: string;
  hitCondition?: string;
}

export interface Breakpoint extends BreakpointRequest {
  id: number;
  reason: "function breakpoint" | "data breakpoint";
  /** Hits count from here. */
  setAt: string;
  /** What the condition gave, by checkpoint. */
  verdicts: Map<string, boolean>;
}

export interface BreakpointView {
  id: number;
  verified: boolean;
  message?: string;
}

/** Nothing, for a text that is no count. */
function hitTest(text: string): ((hits: number) => boolean) | undefined {
  const [, operator = "==", digits] = /^\s*(===?|=|>=?|<=?|%)?\s*(\d+)\s*$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const count = Number(digits);
  if (operator === "%") return (hits) => hits % count === 0;
  return (hits) => operator.includes(hits === count ? "=" : hits > count ? ">" : "<");
}

export class Breakpoints {
  private list: Breakpoint[] = [];
  private debuggers: LineDebugger[] = [];
  private areOff = false;
  private lastId = 0;

  /** Those that hold. */
  get all(): Breakpoint[] {
    return this.areOff ? [] : this.list;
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

  /** Clients send the whole list at each change. One that is still in it keeps its count. */
  replace(reason: Breakpoint["reason"], requests: BreakpointRequest[]): Breakpoint[] {
    const fresh = requests.map((request) => {
      const { path, condition, hitCondition } = request;
      const kept = this.list.find(
        (old) =>
          old.reason === reason &&
          old.path === path &&
          old.condition === condition &&
          old.hitCondition === hitCondition,
      );
      return kept ?? { ...request, reason, id: ++this.lastId, setAt: new Date().toISOString(), verdicts: new Map() };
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

  /** Hits are counted along the turn's branch, so they come out the same after a rewind. */
  async stopAt(thread: Thread, position: Position, evaluate: Evaluate): Promise<Stop | undefined> {
    const { checkpoint } = innermost(position);
    async function isHit(breakpoint: Breakpoint, at: CheckpointRecord): Promise<boolean> {
      if (!isReached(thread, breakpoint, at)) return false;
      const { condition, verdicts } = breakpoint;
      if (!condition?.trim()) return true;
      if (!verdicts.has(at.id)) verdicts.set(at.id, (await evaluate(condition, at)).truthy);
      return verdicts.get(at.id)!;
    }

    for (const breakpoint of this.all) {
      const { id, reason, path, hitCondition, setAt } = breakpoint;
      try {
        if (!(await isHit(breakpoint, checkpoint))) continue;
      } catch (error) {
        const problem = `The condition of the breakpoint on ${path} failed: ${messageOf(error)}`;
        return { reason, breakpointIds: [id], problem };
      }
      if (hitCondition?.trim()) {
        // Looking back to before it was set, all of the turn counts.
        const since = checkpoint.createdAt < setAt ? "" : setAt;
        let hits = 0;
        for (const level of [...turnBack(thread, position)]) {
          const earlier = level.checkpoint === checkpoint ? checkpoint : withHandlers(level);
          if (earlier.createdAt >= since && (await isHit(breakpoint, earlier).catch(() => false))) hits++;
        }
        if (!hitTest(hitCondition)?.(hits)) continue;
      }
      return { reason, breakpointIds: [id], changedKey: reason === "data breakpoint" ? path : undefined };
    }
    return undefined;
  }
}

/** Whether each can hold, and if not, why. There are no `shapes` until the graph is loaded. */
export function breakpointViews(breakpoints: Breakpoint[], shapes: Shapes | undefined): BreakpointView[] {
  const paths = shapes?.paths().filter((path) => path !== START && path !== END);
  function problemOf({ reason, path, hitCondition }: Breakpoint): string | undefined {
    if (hitCondition?.trim() && !hitTest(hitCondition))
      return `"${hitCondition}" is no hit count. Write 3, >= 3 or % 3.`;
    if (!paths) return "The graph is not loaded yet.";
    if (reason === "data breakpoint" || paths.includes(path)) return undefined;
    const caller = paths.find((node) => path.startsWith(`${node}/`) && !paths.includes(`${node}/${START}`));
    if (caller !== undefined) return `It holds once "${caller}" calls a subgraph that has this node.`;
    return `The graph has no node "${path}". Inside a subgraph, write its path, as in research/tools.`;
  }
  return breakpoints.map((breakpoint) => {
    const message = problemOf(breakpoint);
    return { id: breakpoint.id, verified: message === undefined, message };
  });
}

/** An error handler is in no checkpoint's list, as it starts during the step. */
function withHandlers({ checkpoint, execution }: Level): CheckpointRecord {
  return { ...checkpoint, tasks: [...checkpoint.tasks, ...(execution?.tasks ?? []).filter(({ handles }) => handles)] };
}

function isReached(thread: Thread, { reason, path }: Breakpoint, checkpoint: CheckpointRecord): boolean {
  const { graphPath, tasks, state, parentId, nodes } = checkpoint;
  if (reason === "function breakpoint") return tasks.some(({ name }) => pathOf(graphPath, name) === path);
  // Only what a node did counts as a change: an input and an edit are the user's own doing.
  if (parentId === null || nodes.length === 0) return false;
  const before = thread.checkpoint(parentId).state;
  const key = Object.keys({ ...before, ...state }).find((name) => pathOf(graphPath, name) === path);
  return key !== undefined && !sameValue(thread.values, before[key], state[key]);
}
