/** The channels by which LangGraph makes a node pending: `branch:to:node`, and `join:a+b:node` for a join. */
import type { Hash, Value } from "../protocol/values";
import type { Values } from "../store/values";
import { isAbsent } from "../values/forms";
import { childrenOf } from "./inspect/tree";

export interface Trigger {
  channel: string;
  node: string;
  /** The nodes that a join waits for. */
  sources?: string[];
  /** Those of them that have run. */
  arrived: string[];
  /** As a node that is not deferred keeps it. */
  content: Value;
  /** Only a deferred node's channel has this: whether the rest of the graph has finished. */
  isReleased?: boolean;
}

export function branchTo(node: string): string {
  return `branch:to:${node}`;
}

export function triggersIn(values: Values, channels: Record<string, Hash | undefined>): Trigger[] {
  return Object.entries(channels).flatMap(([channel, hash]): Trigger[] => {
    const [, sources, node] = /^(?:branch:to|join:(.*)):([^:]*)$/.exec(channel) ?? [];
    if (node === undefined || hash === undefined) return [];
    const stored = values.read(hash);
    // LangGraph.js keeps a deferred node's empty channel so.
    if (isAbsent(stored)) return [];
    const [first, second] = childrenOf(values, stored).map(({ read }) => read());
    const [content, isReleased] = typeof second === "boolean" ? [first!, second] : [stored, undefined];
    const arrived = childrenOf(values, content).map(({ read }) => String(read()));
    return [{ channel, node, sources: sources?.split("+"), arrived, content, isReleased }];
  });
}

export function triggerValue({ content, isReleased }: Pick<Trigger, "content" | "isReleased">): Value {
  return isReleased === undefined ? content : [content, isReleased];
}

/** Nothing more is needed for it but, if it is deferred, the end of the rest. */
export function isComplete({ sources = [], arrived }: Trigger): boolean {
  return sources.every((source) => arrived.includes(source));
}
