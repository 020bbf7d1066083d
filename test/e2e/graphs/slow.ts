/** Each visit of its node lasts until the test writes a file, so that the stop comes while the user types. */
import { existsSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { Annotation, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({ note: Annotation<string>, visits: Annotation<number> });

async function wait({ visits }: typeof State.State) {
  while (!existsSync("go-on")) await delay(20);
  rmSync("go-on");
  return { visits: visits + 1 };
}

export const graph = new StateGraph(State)
  .addNode("wait", wait)
  .addEdge(START, "wait")
  .addConditionalEdges("wait", () => "wait", ["wait"])
  .compile();
//
