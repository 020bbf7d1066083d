"""Reads a compiled graph's declared structure. LangGraph's own drawing guesses some edges and drops others."""

import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

from langgraph.channels.untracked_value import UntrackedValue
from langgraph.constants import END, START
from langgraph.graph import StateGraph
from langgraph.graph._node import StateNodeSpec

from ...protocol import GraphShape, GraphShapeEdge, ShapeNode, SourceLocation, graph_shape, graph_shape_edge, shape_node
from ...user_code import calling_line, location
from .graphs import Graph, node_function, subgraph_of
from .patching import Hook, replace
from .tool_nodes import is_tool_node, runs_tools

_DEFAULT_NAME = "LangGraph"
_FRAMES_TO_ADD_NODE = 5
_DEFINITION = re.compile(r"\s*(async\s+)?def\s")

_shapes: "WeakKeyDictionary[Graph, GraphShape]" = WeakKeyDictionary()
_added_at: "WeakKeyDictionary[object, dict[str, SourceLocation | None]]" = WeakKeyDictionary()
# By a graph's start node, which its copies share. An attribute there would break the node's own `copy`.
_builders_then: "WeakKeyDictionary[object, object]" = WeakKeyDictionary()


class _Declared:
    """What a builder had when it was compiled. It has no function, through which it could keep its graph alive."""

    def __init__(self, builder: Any) -> None:
        self.nodes = {name: SimpleNamespace(defer=node.defer, ends=node.ends) for name, node in builder.nodes.items()}
        self.edges, self.waiting_edges = {*builder.edges}, {*builder.waiting_edges}
        self.branches = {
            source: {name: SimpleNamespace(ends=router.ends) for name, router in routers.items()}
            for source, routers in builder.branches.items()
        }


def note_where_nodes_are_added() -> None:
    """That line is the source of a node with no function of the user's, such as a `ToolNode`."""
    add_node = inspect.unwrap(StateGraph.add_node).__code__

    def describe_node(original: Hook, *arguments: Any, **options: Any) -> None:
        """A hook around `add_node` itself would be the line that its warnings name."""
        original(*arguments, **options)
        for frame, _ in islice(traceback.walk_stack(sys._getframe()), _FRAMES_TO_ADD_NODE):
            if frame.f_code is add_node:
                _added_at.setdefault(frame.f_locals["self"], {})[frame.f_locals["node"]] = calling_line()

    def compile_graph(original: Hook, builder: Any, *arguments: Any, **options: Any) -> Any:
        graph = original(builder, *arguments, **options)
        # A tutorial goes on to add to the builder for its next graph.
        _builders_then[graph.nodes[START]] = then = _Declared(builder)
        _added_at[then] = _added_at.get(builder, {})
        return graph

    replace(StateNodeSpec, "__init__", describe_node)
    replace(StateGraph, "compile", compile_graph)


def _builder_of(graph: Graph) -> Any:
    start = graph.nodes.get(START)
    return (start and _builders_then.get(start)) or getattr(graph, "builder", None)


def shape_of(graph: Graph, around: tuple[Graph, ...] = ()) -> GraphShape:
    if graph not in _shapes:
        names = dict.fromkeys([START, *graph.nodes, END])
        keys = graph.stream_channels_asis
        _shapes[graph] = graph_shape(
            name=None if graph.name == _DEFAULT_NAME else graph.name,
            nodes=[_node(graph, name, (*around, graph)) for name in names],
            edges=[*_edges(graph)],
            joins=[channel for channel in graph.channels if channel.startswith("join:")],
            stateKeys=[keys, *graph.channels.keys() & {"__previous__"}]
            if isinstance(keys, str)
            else _tracked(graph, keys),
            bareState=isinstance(keys, str) or None,
        )
    return _shapes[graph]


def _tracked(graph: Graph, keys: Sequence[str]) -> list[str]:
    return [key for key in keys if not isinstance(graph.channels[key], UntrackedValue)]


def _node(graph: Graph, name: str, around: tuple[Graph, ...]) -> ShapeNode:
    builder = _builder_of(graph)
    routers = builder.branches.get(name, {}).values() if builder else ()
    is_open = any(not router.ends for router in routers)
    targets = [target for router in routers for target in (router.ends or {}).values()] if routers else None
    described = shape_node(name=name, openRouter=is_open or None, routerTargets=targets)
    if name in (START, END):
        return described
    node = graph.nodes[name]
    subgraph = subgraph_of(node)
    # A node may call the graph that it is part of.
    is_drawn = subgraph is not None and all(
        subgraph.nodes.get(name) is not outer.nodes.get(name, 0) for outer in around
    )
    function = node_function(node.bound)
    stops = graph.interrupt_before_nodes
    return described | shape_node(
        name=name,
        source=definition_of(function) if function else _added_at.get(builder, {}).get(name) if builder else None,
        runsTools=runs_tools(name, node.bound) or None,
        isToolNode=is_tool_node(node.bound) or None,
        deferred=(builder and builder.nodes[name].defer) or None,
        interruptBefore=stops == "*" or name in stops or None,
        interruptAfter=graph.interrupt_after_nodes == "*" or name in graph.interrupt_after_nodes or None,
        errorHandler=getattr(node, "error_handler_node", None),
        callsSubgraph=(is_drawn and subgraph is not getattr(node.bound, "bound", node.bound)) or None,
        subgraph=shape_of(subgraph, around) if subgraph and is_drawn else None,
    )


def definition_of(function: Callable[..., Any]) -> SourceLocation:
    """A function's first line is that of its first decorator."""
    path, first = function.__code__.co_filename, function.__code__.co_firstlineno
    lines = [] if function.__code__.co_name == "<lambda>" else linecache.getlines(path)[first - 1 :]
    return location(path, first + next((at for at, line in enumerate(lines) if _DEFINITION.match(line)), 0))


def _edges(graph: Graph) -> Iterator[GraphShapeEdge]:
    builder = _builder_of(graph)
    if builder is None:
        yield from (_edge(START, name) for name, node in graph.nodes.items() if START in node.triggers)
        return
    # The builder keeps them in sets, whose order differs from one process to the next.
    place = {name: at for at, name in enumerate([START, *builder.nodes, END])}
    plain = {*builder.edges, *((source, target) for sources, target in builder.waiting_edges for source in sources)}
    for source, target in sorted(plain, key=lambda edge: [place.get(name, 0) for name in edge]):
        yield _edge(source, target)
    for source, routers in builder.branches.items():
        for router in routers.values():
            yield from (_edge(source, target, label) for label, target in (router.ends or {}).items())
    for source, spec in builder.nodes.items():
        labels = spec.ends if isinstance(spec.ends, dict) else {target: target for target in spec.ends or ()}
        yield from (_edge(source, target, label) for target, label in labels.items())
        if handler := getattr(graph.nodes[source], "error_handler_node", None):
            yield _edge(source, handler, "on error")


def _edge(source: str, target: str, label: object = ...) -> GraphShapeEdge:
    is_conditional = label is not ...
    text = str(getattr(label, "value", label)) if is_conditional else None
    return graph_shape_edge(source=source, target=target, conditional=is_conditional, label=text)
