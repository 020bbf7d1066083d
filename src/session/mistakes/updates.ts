/** What is wrong with the keys that nodes write. */
import type { EventOf } from "../../protocol/runner/events";
import type { LiveTask, Loop } from "../run/loop";
import { nodeOf } from "../shapes";
import type { Author } from "./authors";
import { lineIn, mentionOf, RETURN } from "./lines";
import { didYouMean, listed, nameOf, quoted, type Found } from "./wording";

/** A node that returns something other than an update, such as a response, has any number of them. */
const MOST_KEYS = 8;

/** `author` returned them, and they were meant for the state of `loop`. */
export function unknownKeys(author: Author, loop: Loop, keys: string[]): Found[] {
  const state = author.live.loop === loop ? "the state" : "the parent graph's state";
  const { stateKeys } = loop.shape;
  return keys.slice(0, MOST_KEYS).map((key) => {
    const advice =
      didYouMean(key, stateKeys) ??
      (key === "content" && stateKeys.includes("messages")
        ? 'If that is a message, return it in a list under "messages".'
        : "Add the key to the state's schema, or leave it out.");
    return {
      kind: "unknown-key",
      node: author.live.task.name,
      key,
      message: `${author.name} returned the key ${quoted(key)}, which ${state} lacks, so LangGraph dropped its value. ${advice}`,
      source: author.lineOf(mentionOf(key), RETURN),
    };
  });
}

/** One for each node. */
export function conflictingWrites(writers: LiveTask[], { key, hasReducer }: EventOf<"conflict">): Found[] {
  const byNode = new Map(writers.map((writer) => [writer.task.name, writer]));
  return [...byNode].map(([node, writer]) => {
    const others = [...byNode.keys()].filter((name) => name !== node);
    const company = others.length > 0 ? `in the same step as ${listed(others)}` : `${writers.length} times in one step`;
    const { subgraph, callsSubgraph } = nodeOf(writer.loop.shape, node) ?? {};
    const advice = hasReducer
      ? "A key takes one Overwrite in a step. Overwrite it in one place, or in a later step."
      : subgraph && !callsSubgraph
        ? "A subgraph writes every key of its output, changed or not. Give it an output schema without this key, or give the key a reducer."
        : "The key has no reducer, so it takes one value in a step. Give it a reducer, or write it only once.";
    return {
      kind: "conflicting-writes",
      node,
      key,
      taskId: writer.task.id,
      message: `${nameOf(writer)} ${hasReducer ? "overwrote" : "wrote"} ${quoted(key)} ${company}. ${advice}`,
      source: lineIn(writer, mentionOf(key), RETURN),
    };
  });
}
