/** The nodes that are there for the tool calls which wait at a checkpoint. */
import { END } from "../../protocol/names";
import type { CheckpointRecord } from "../../store/records";
import type { Thread } from "../../store/thread";
import type { Shapes } from "../shapes";
import { authorsOfWaiting } from "./waiting-calls";

export interface ToolRunners {
  runsTools: (name: string) => boolean;
  /** Those that run tools and that plain edges lead to from a node, nearest first. It may be the node itself. */
  toolsFrom: (name: string) => string[];
}

export function toolRunnersAt(thread: Thread, shapes: Shapes, checkpoint: CheckpointRecord): ToolRunners {
  const { nodes = [], edges = [] } = shapes.at(checkpoint.graphPath) ?? {};
  const authors = authorsOfWaiting(thread, checkpoint);
  const targetsOf = (name: string): string[] =>
    edges.flatMap(({ source, target, conditional }) =>
      source === name && !conditional && target !== END ? target : [],
    );
  const known = nodes.filter(({ runsTools }) => runsTools).map(({ name }) => name);
  // A node may leave the work to a helper. Where no other runs tools, the one that hands back to the model must.
  const isUnseen = (name: string): boolean =>
    known.every((node) => authors.includes(node)) &&
    checkpoint.tasks.some((task) => task.name === name) &&
    !authors.includes(name) &&
    !shapes.at([...checkpoint.graphPath, name]) &&
    targetsOf(name).some((target) => authors.includes(target));
  const runsTools = (name: string): boolean => known.includes(name) || isUnseen(name);

  function toolsFrom(name: string): string[] {
    const reached = new Set([name]);
    for (const source of reached) {
      if (shapes.node(checkpoint.graphPath, source)?.isToolNode) continue;
      // What comes after the model is for its next reply.
      for (const to of targetsOf(source)) if (!authors.includes(to)) reached.add(to);
    }
    return [...reached].filter(runsTools);
  }
  return { runsTools, toolsFrom };
}
