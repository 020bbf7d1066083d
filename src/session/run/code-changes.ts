/** Carries a stored step over to code that has changed since, or says why no run can. */
import type { UserError } from "../../protocol/errors";
import type { GraphShape } from "../../protocol/graph";
import type { WireCheckpoint } from "../../protocol/runner/events";
import type { Hash } from "../../protocol/values";
import type { Thread } from "../../store/thread";
import type { Values } from "../../store/values";
import { sessionErrors } from "../errors";
import { pendingAt, type Level } from "../position";
import type { Scene } from "../scene";
import { isUnknownInput } from "../sends";
import { nodeOf } from "../shapes";
import { isComplete, triggersIn, triggerValue, type Trigger } from "../triggers";

/** For a subgraph that a function calls, only a run shows today's shape. */
export function blockerAt({ thread, shapes, position }: Scene): UserError | undefined {
  for (const level of position) {
    const unsent = pendingAt(level).find(({ input }) => isUnknownInput(thread.values, input));
    if (unsent) return sessionErrors.unknownSendInput(unsent.name);
    const shape = shapes.declared(level.checkpoint.graphPath);
    const blocker = shape && blockerIn(thread, level, shape);
    if (blocker) return blocker;
  }
  return undefined;
}

export function blockerIn(thread: Thread, level: Level, shape: GraphShape): UserError | undefined {
  const { checkpoint } = level;
  const gone = pendingAt(level).find(({ name }) => !nodeOf(shape, name));
  if (gone) return sessionErrors.nodeGone(gone.name);
  // What has arrived at a join by a turn's input is left over from an earlier turn.
  if (checkpoint.source === "input") return undefined;
  const broken = triggersIn(thread.values, thread.channelsOf(checkpoint)).find(
    ({ channel, node, arrived }) => arrived.length > 0 && nodeOf(shape, node) && !shape.joins?.includes(channel),
  );
  return broken && sessionErrors.joinChanged(broken.node, broken.arrived);
}

/** The triggers that are stored for a node which was deferred and no longer is, or the reverse. */
function misfits(values: Values, channels: Record<string, Hash>, shape: GraphShape | undefined): Trigger[] {
  return triggersIn(values, channels).filter(({ node, isReleased }) => {
    const declared = nodeOf(shape, node);
    return declared && Boolean(declared.deferred) !== (isReleased !== undefined);
  });
}

/** Rewrites those in the form that LangGraph now expects, and returns their channels. A pending node stays pending. */
export function fitToCode(
  { values, addValue }: Pick<Thread, "values" | "addValue">,
  { channel_values }: WireCheckpoint,
  shape: GraphShape | undefined,
): string[] {
  return misfits(values, channel_values, shape).map((trigger) => {
    const isReleased = trigger.isReleased === undefined ? isComplete(trigger) : undefined;
    channel_values[trigger.channel] = addValue(triggerValue({ ...trigger, isReleased }));
    return trigger.channel;
  });
}

/**
 * A resume passes an `interruptBefore` by marking the graph's channels as seen. LangGraph would leave out those that
 * the code no longer has, and so stop at the same gate for ever.
 */
export function markSeen(checkpoint: WireCheckpoint): void {
  checkpoint.versions_seen = { ...checkpoint.versions_seen, __interrupt__: { ...checkpoint.channel_versions } };
}
