/** Puts the session's position into words: what stands where, and what running from there would do. */
import type { Status } from "../../protocol/client/views";
import { lossyKeys } from "../findings";
import { awaitsApproval, innermost, isAtEnd, openInterrupts, pendingAt } from "../position";
import { pathOf } from "../shapes";
import type { Stop } from "../stop";
import { errorAt, stateHashes, type Scene } from "./state";
import { cycleAt } from "./trace";

export function cycleOf(scene: Scene): Status["cycle"] {
  const checkpoint = scene.position.at(-1)?.checkpoint;
  return checkpoint?.halt === "recursionLimit" ? cycleAt(scene.thread, checkpoint) : undefined;
}

export function describeStop(scene: Scene, { reason, changedKey }: Stop): string {
  const { thread, position } = scene;
  const error = reason === "exception" ? errorAt(scene) : undefined;
  if (position.length === 0) return error ? `Failed: ${error.name}` : "Waiting for an input";
  const level = innermost(position);
  const { graphPath, halt } = level.checkpoint;
  const named = (names: string[]): string => [...new Set(names)].map((name) => pathOf(graphPath, name)).join(", ");
  const pending = pendingAt(level);
  const next = named(pending.map(({ name }) => name));
  const failed = named(pending.filter(({ status }) => status === "failed").map(({ name }) => name));
  const askers = [...new Set(openInterrupts(thread, position).map(({ node }) => node))].join(", ");

  if (error && halt === "recursionLimit") return "Recursion limit reached";
  if (error) return failed ? `${failed} threw ${error.name}` : `Failed: ${error.name}`;
  if (askers) return `${askers} asks for an answer`;
  if (awaitsApproval(level) && reason !== "end")
    return next ? `Approval needed before ${next}` : "Approval needed to end";
  if (changedKey !== undefined) return `Paused: ${changedKey} changed`;
  if (isAtEnd(level)) return graphPath.length > 0 ? `At the end of ${pathOf(graphPath)}` : "Finished";
  if (!next) return `Paused after ${named(level.checkpoint.tasks.map(({ name }) => name))}`;
  return level.execution ? `Paused before ${next}` : `In the past, before ${next}`;
}

export interface Liveness {
  /** The run is held at the position, so going on needs no checkpoint. */
  isHeld: boolean;
  /** The runner that last ran to the position is still there, with its live objects. */
  isWarm: boolean;
}

export function noticesAt(scene: Scene, { isHeld, isWarm }: Liveness): string[] {
  const { thread, shapes, position } = scene;
  if (isHeld || position.length === 0) return [];
  const level = innermost(position);
  const { graphPath, source, parentId } = level.checkpoint;
  const notices = graphPath
    .map((_, depth) => graphPath.slice(0, depth + 1))
    .filter((path) => {
      const node = shapes.node(path.slice(0, -1), path.at(-1)!);
      return !node?.subgraph || node.callsSubgraph;
    })
    .map((path) => `"${pathOf(path)}" calls this subgraph from its function, so its code before the call runs again.`);

  const goesOn = !isAtEnd(position[0]!);
  const untracked = position.flatMap(({ checkpoint }) => (goesOn && checkpoint.untracked) || []);
  const lossy = isWarm ? [] : [...new Set([...lossyKeys(thread.values, stateHashes(scene)), ...untracked])];
  if (lossy.length > 0) {
    notices.push(
      `A checkpoint cannot restore all of ${lossy.join(", ")}, so a run from here may see other values there.`,
    );
  }
  const sends = pendingAt(level).filter(({ sendIndex }) => sendIndex !== undefined);
  const parent = source === "update" && parentId !== null ? thread.checkpoint(parentId) : undefined;
  const differs = (key: "state" | "tasks"): boolean =>
    !!parent && JSON.stringify(parent[key]) !== JSON.stringify(level.checkpoint[key]);
  if (sends.length > 0 && differs("state") && !differs("tasks")) {
    const names = [...new Set(sends.map(({ name }) => name))].join(", ");
    notices.push(`The pending Sends to ${names} have their own inputs, and will not see this edit of the state.`);
  }
  return notices;
}
