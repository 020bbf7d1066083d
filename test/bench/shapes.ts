/** The benchmark's graphs, and what each needs to run at a size. */
import type { Json } from "../../src/protocol/values";
import { startModelServer } from "../support/model-server";

export interface Setting {
  input: Json;
  env?: Record<string, string>;
  close?(): Promise<void>;
}

export interface Shape {
  /** As the command line takes it. */
  name: string;
  /** Follows the size in a table. */
  unit: string;
  /** A fixture's file and export. */
  graph: string;
  size: number;
  /** In MB, at that size. */
  storeTarget?: number;
  prepare(size: number): Setting | Promise<Setting>;
}

const sized = (size: number): Setting => ({ input: { size } });

const looping = (name: string, unit: string, graph: string): Shape => ({
  name,
  unit: `steps, ${unit}`,
  graph: `shapes/graphs:${graph}`,
  size: 300,
  storeTarget: 3,
  prepare: sized,
});

async function reader(calls: number): Promise<Setting> {
  const usage = { input: 10, output: 10 };
  const server = await startModelServer(({ messages }) => {
    const page = messages.filter(({ role }) => role === "tool").length + 1;
    return page < calls ? { toolCalls: [{ name: "read", args: { page } }], usage } : { content: "Done.", usage };
  });
  return { input: { messages: [{ role: "user", content: "Read." }] }, env: server.env, close: server.close };
}

export const LONG_CHAT: Shape = {
  name: "chat",
  unit: "steps, a list of messages",
  graph: "traps:longChat",
  size: 1000,
  storeTarget: 4,
  prepare: (steps) => ({ input: { steps } }),
};

export const SHAPES: Shape[] = [
  LONG_CHAT,
  looping("files", "a dict of files", "files"),
  looping("text", "a growing text", "growingText"),
  looping("nested", "a list in an object", "nestedList"),
  looping("sent", "`Send`s with the state", "sentState"),
  { name: "agent", unit: "model calls of an agent", graph: "shapes/agent:agent", size: 300, prepare: reader },
  { name: "fan-out", unit: "`Send`s into a subgraph", graph: "shapes/graphs:fanOut", size: 1000, prepare: sized },
  {
    name: "chain",
    unit: "nodes in a chain",
    graph: "shapes/graphs:chain",
    size: 500,
    prepare: (size) => ({ input: { size }, env: { CHAIN_LENGTH: String(size) } }),
  },
  {
    name: "screenshots",
    unit: "screenshots of 1 MB",
    graph: "shapes/graphs:screenshots",
    size: 300,
    storeTarget: 1.1 * 300,
    prepare: sized,
  },
];

/** Enough for any shape: the agent takes two steps for each call. */
export const recursionLimitFor = (size: number): number => 2 * size + 10;
