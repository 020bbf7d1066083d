"""The twin of memory.mjs, with the store compiled in."""

from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore


class State(TypedDict):
    likes: str


def learn(state, *, store, writer):
    for done in range(300):
        writer({"done": done})
    store.put(("users",), "mina", {"likes": state["likes"]})


def recall(state, *, store, writer):
    writer(store.get(("users",), "mina").value)


own = InMemoryStore()
own.put(("users",), "mina", {"likes": "tea"})
inner = StateGraph(State).add_node(learn).add_edge(START, "learn").compile()
graph = StateGraph(State).add_sequence([("sub", inner), recall]).add_edge(START, "sub").compile(store=own)
chunks = [chunk for _, chunk in graph.stream({"likes": "coffee"}, stream_mode="custom", subgraphs=True)]
print(len(chunks), chunks[-1]["likes"])
