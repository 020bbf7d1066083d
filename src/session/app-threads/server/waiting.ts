/** Works out the channels that make nodes pending or let them wait, which a server's JSON lacks, from the graph's edges. */
import type { GraphShape } from "../../../protocol/graph";
import { END, START } from "../../../protocol/names";
import type { Value } from "../../../protocol/values";
import { edgesFrom, nodeOf } from "../../shapes";
import { branchTo, triggerValue } from "../../triggers";
import type { ReadState } from "./history";

/** By channel: the sources that have arrived at a join, or none for a deferred node that waits. */
export type Waiting = Map<string, string[]>;

export interface Join {
  channel: string;
  sources: string[];
  node: string;
}

export function joinsOf({ joins = [] }: GraphShape): Join[] {
  return joins.map((channel) => {
    const [, sources = "", node = ""] = /^join:(.*):([^:]*)$/.exec(channel) ?? [];
    return { channel, sources: sources.split("+"), node };
  });
}

export function joinsAfter(shape: GraphShape, name: string): Join[] {
  return joinsOf(shape).filter(({ sources }) => sources.includes(name));
}

/** The nodes that always follow it, but for those that wait for others too. */
export function successorsOf(shape: GraphShape, name: string): string[] {
  const joined = joinsAfter(shape, name).map(({ node }) => node);
  const plain = edgesFrom(shape, name).filter(({ conditional, target }) => !conditional && target !== END);
  return plain.map(({ target }) => target).filter((target) => !joined.includes(target));
}

/** By a router or a declared `Command`. */
export function mayChoose(shape: GraphShape, name: string, chosen: string): boolean {
  const isDeclared = edgesFrom(shape, name).some(({ conditional, target }) => conditional && target === chosen);
  return isDeclared || Boolean(nodeOf(shape, name)?.openRouter);
}

export function waitingAt(state: ReadState, parent: ReadState | undefined, before: Waiting = new Map()): Waiting {
  const { shape, metadata } = state;
  const waiting = new Map(before);
  if (metadata.source !== "loop" && metadata.source !== "input") return afterUpdate(state, waiting);
  // A step, and a new input, use up what was pending.
  const tasks = parent?.tasks ?? [];
  for (const { name } of tasks.filter(({ sendIndex }) => sendIndex === undefined)) {
    for (const channel of triggersOf(shape, name, before)) waiting.delete(channel);
  }
  for (const { name } of metadata.source === "loop" ? tasks : []) {
    for (const { channel } of joinsAfter(shape, name))
      waiting.set(channel, [...new Set([...(waiting.get(channel) ?? []), name])]);
    for (const next of successorsOf(shape, name)) if (nodeOf(shape, next)?.deferred) waiting.set(branchTo(next), []);
  }
  return waiting;
}

/** An update does not say as which node it was made, so only what is pending tells of the joins. */
function afterUpdate({ shape, tasks }: ReadState, waiting: Waiting): Waiting {
  for (const { channel, sources, node } of joinsOf(shape)) {
    const isPending = tasks.some(({ name }) => name === node);
    const isOnlyWay = shape.edges.every(({ source, target }) => target !== node || sources.includes(source));
    if (isPending && isOnlyWay) waiting.set(channel, sources);
    else if (!isPending && waiting.get(channel)?.length === sources.length && !nodeOf(shape, node)?.deferred)
      waiting.delete(channel);
  }
  return waiting;
}

/** Of a node that is pending. */
export function triggersOf(shape: GraphShape, name: string, waiting: Waiting): string[] {
  if (name === START || shape.bareState) return [START];
  const complete = joinsOf(shape).filter(
    ({ channel, sources, node }) => node === name && sources.every((source) => waiting.get(channel)?.includes(source)),
  );
  const own = complete.length === 0 || waiting.has(branchTo(name)) ? [branchTo(name)] : [];
  return [...own, ...complete.map(({ channel }) => channel)];
}

export function triggerValues({ shape, tasks }: ReadState, waiting: Waiting, isPython: boolean): Record<string, Value> {
  const pending = tasks.flatMap(({ name, sendIndex }) =>
    sendIndex === undefined ? triggersOf(shape, name, waiting) : [],
  );
  const channels: Record<string, Value> = {};
  for (const channel of new Set([...waiting.keys(), ...pending])) {
    if (channel === START) continue;
    const arrived = waiting.get(channel) ?? [];
    const seen = isPython
      ? { $lg: "collection", label: "set", meta: { class: "builtins:set" }, value: arrived }
      : arrived;
    const { deferred } = nodeOf(shape, channel.slice(channel.lastIndexOf(":") + 1)) ?? {};
    const isReleased = deferred ? pending.includes(channel) : undefined;
    channels[channel] = triggerValue({ content: channel.startsWith("join:") ? seen : null, isReleased });
  }
  return channels;
}
