"""One worker's call ends at a question, and a second worker answers it."""

import operator
import os
from typing import Annotated, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt


class State(TypedDict):
    log: Annotated[list[str], operator.add]


def note(_state):
    return {"log": [interrupt("Why?")]}


graph = StateGraph(State).add_node(note).add_edge(START, "note").compile(InMemorySaver())
config = {"configurable": {"thread_id": "shared"}}
graph.invoke({"log": ["first"]}, config)
if os.fork():
    os.wait()
else:
    graph.invoke(Command(resume="second"), config)
