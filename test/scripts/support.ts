/** Launches Python scripts and notebooks against a model server that counts its requests. */
import { onTestFinished } from "vitest";
import type { LaunchAttributes } from "../../src/protocol/client/launch";
import { bareFolder, type Files } from "../projects/scratch";
import { startClient } from "../support/dap";
import { startModelServer, type ModelServer } from "../support/model-server";
import { PYTHON } from "../support/python";

/** Its `build(text)` gives a builder whose node prints "node ran", and adds the text to the question. */
export const PRELUDE = `import asyncio, os, sys
from typing import TypedDict
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langgraph.graph import START, MessagesState, StateGraph
class State(TypedDict):
    question: str
    answer: str
def build(text):
    def say(state):
        print("node ran")
        return {"answer": state["question"] + (text() if callable(text) else text)}
    return StateGraph(State).add_node(say).add_edge(START, "say")
`;

export function notebook(...cells: string[]): object {
  const code = (source: string) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });
  return { nbformat: 4, nbformat_minor: 4, metadata: {}, cells: cells.map(code) };
}

export async function load(
  graph: string,
  files: Files | ((server: ModelServer) => Files),
  rest: Partial<LaunchAttributes> = {},
) {
  const server = await startModelServer();
  onTestFinished(() => server.close());
  const cwd = bareFolder(typeof files === "function" ? files(server) : files);
  const client = startClient();
  await client.launch({ ...PYTHON.launch, graph, cwd, env: server.env, ...rest });
  const form = await client.request("langgraph/inputForm");
  const atLoad = { requests: server.requests.length, printed: client.printed(), sample: form.sampleInput };
  /** Sends the sample, if no input is given. */
  async function answer(input = form.sampleInput) {
    await client.go("langgraph/send", { input });
    const { values, error } = await client.state();
    return error?.stack ?? (values as { answer: string }).answer;
  }
  return { client, server, cwd, form, atLoad, answer };
}
