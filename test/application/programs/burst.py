"""The twin of burst.mjs. Its pipe may hold 8 MB."""

import os
from typing import TypedDict

from langgraph.graph import START, StateGraph


class State(TypedDict):
    text: str


def write(_state):
    return {"text": os.urandom(150_000).hex()}


graph = StateGraph(State).add_node(write).add_edge(START, "write").compile()
for _ in range(40):
    graph.invoke({"text": ""})
print("done", flush=True)
