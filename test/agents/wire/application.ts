/** The providers fixture as an application with its own saver. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { onTestFinished } from "vitest";
import { builderOn } from "../../fixtures/providers";
import { FIXTURES } from "../../support/language";
import { PYTHON_EXECUTABLE, WARM } from "../../support/python";

/** Runs the thread up to its tools, or on from there. */
type Advance = (threadId: string) => Promise<unknown>;

export function inThisProcess(origin: string, database: string): Advance {
  const checkpointer = SqliteSaver.fromConnString(database);
  onTestFinished(() => void checkpointer.db.close());
  const graph = builderOn(origin).compile({ checkpointer, interruptBefore: ["tools"] });
  return async (threadId) => {
    const config = { configurable: { thread_id: threadId } };
    const isWaiting = (await graph.getState(config)).next.length > 0;
    return graph.invoke(isWaiting ? null : { messages: [{ role: "user", content: "Pay" }] }, config);
  };
}

export function inPython(origin: string, database: string): Advance {
  const child = spawn(PYTHON_EXECUTABLE, [...WARM, join(FIXTURES, "providers.py"), origin, database]);
  const ended = once(child, "close");
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  onTestFinished(async () => void (child.stdin.end(), await ended));
  return async (threadId) => {
    child.stdin.write(`${threadId}\n`);
    if ((await lines.next()).done) throw new Error(errors);
  };
}
