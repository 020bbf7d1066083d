"""Looks among the process's objects for a subgraph that a node gets hold of only as it runs."""

import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph

from ...user_code import is_user_module
from .graphs import Graph
from .instances import instances_of
from .saved_deltas import is_delta

STAND_IN = "debugger_stand_in"


def current_name(channel: str) -> str:
    """Before format 3, each edge from the start or from a router had a channel of its own."""
    is_old = channel.startswith("start:") or (channel.startswith("branch:") and channel.count(":") == 3)
    return f"branch:to:{channel.rpartition(':')[2]}" if is_old else channel


def has_channels(graph: Graph, channels: Collection[str]) -> bool:
    """Before format 3, each node had a channel of its name too."""
    return all(current_name(name) in graph.channels or name in graph.nodes for name in channels)


class HiddenGraphs:
    def __init__(self, root: Graph) -> None:
        self._root = root

    def only_one_with(self, channels: Collection[str]) -> Graph | None:
        """Graphs that were built alike count as one."""
        fitting = [graph for graph in self.fitting(channels) if graph.nodes is not self._root.nodes]
        outlines = {(frozenset(graph.channels), frozenset(graph.builder.edges)) for graph in fitting}
        return fitting[0] if len(outlines) == 1 else None

    def delta_channel(self, key: str, channels: Collection[str]) -> object:
        """Nothing where several reducers could be meant. A graph that its node compiles leaves only its schema."""
        for declared in (
            (graph.channels.get(key) for graph in self.fitting(channels)),
            (graph.channels.get(key) for graph in self._graphs),
            _in_schemas(key),
        ):
            if found := [channel for channel in declared if is_delta(channel)]:
                return found[0] if len({_code_of(channel) for channel in found}) == 1 else None
        return None

    def fitting(self, channels: Collection[str]) -> list[Any]:
        return [graph for graph in self._graphs if has_channels(graph, channels)]

    @cached_property
    def _graphs(self) -> list[Any]:
        """A stand-in has every channel, and none of their reducers."""
        graphs = instances_of(CompiledStateGraph)
        return [graph for graph in graphs if hasattr(graph, "channels") and graph.name != STAND_IN]


def _code_of(channel: Any) -> object:
    return getattr(channel.reducer, "__code__", None) or id(channel.reducer)


def _in_schemas(key: str) -> Iterator[object]:
    for module in filter(is_user_module, [*sys.modules.values()]):
        for schema in [*vars(module).values()]:
            # It is no state's schema.
            with suppress(Exception):
                if issubclass(type(schema), type) and key in schema.__annotations__:
                    yield StateGraph(schema).channels[key]
