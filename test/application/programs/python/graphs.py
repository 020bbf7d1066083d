"""Graphs that are compiled in each of the places that name one."""

import operator
import sqlite3
from typing import Annotated, TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt


class State(TypedDict):
    log: Annotated[list[str], operator.add]


def builder_of(*nodes):
    return StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__)


def note(state):
    return {"log": ["note"]}


def ask(state):
    return {"log": [interrupt("Why?")]}


def fail(state):
    raise ValueError("No paper")


@task
def double(number):
    return number * 2


@entrypoint()
def flow(number):
    return double(number).result()


def two_graphs():
    first = builder_of(note).compile()
    return first, builder_of(note, fail).compile()


asking = builder_of(note, ask).add_edge(START, "aside").add_node("aside", note).add_node("late", note)
asking = asking.add_edge("aside", "late").compile(SqliteSaver(sqlite3.connect(":memory:", check_same_thread=False)))
simple = builder_of(note).compile()
