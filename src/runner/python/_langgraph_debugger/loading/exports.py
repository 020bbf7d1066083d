"""Finds the graph among a module's names, without calling anything."""

import dis
import inspect
from collections.abc import Sequence
from operator import attrgetter
from types import ModuleType
from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import subgraph_of
from ..protocol import LoadParams
from . import failures
from .script.graph_search import CONVENTIONAL_NAMES
from .script.loader import Loader
from .script.refusals import never_made
from .script.target import UNNAMED, Target

_GRAPH_MAKERS = {"StateGraph", "create_agent", "create_react_agent", "create_deep_agent", "create_supervisor"}


def export_of(module: ModuleType, name: str) -> object:
    """The name may lead into an object, as `agent.graph` does. A module may make its names on demand."""
    return attrgetter(name)(module)


def chosen_graph(loader: Loader, module: ModuleType, params: LoadParams) -> tuple[ModuleType, str]:
    """Its name, and what has that name. A graph that is no global has a module of its own, as its name may be taken."""
    file, name = params["file"], params.get("exportName")
    target = loader.entry.target if loader.entry else Target()
    holder = ModuleType(module.__name__)
    if target.owner:
        function, variable = target.owner
        if variable not in (loader.arrival.variables or {}):
            raise never_made(file, function.name, variable, loader.entry.execution.last_gap if loader.entry else None)
        vars(holder)[variable] = (loader.arrival.variables or {})[variable]
    elif target.is_unnamed and loader.last_compiled:
        vars(holder)[UNNAMED] = loader.graph_calls[0].graph if loader.graph_calls else loader.last_compiled
    elif name is None and "notebook" in params:
        # The earlier graphs of a notebook are no rivals of its last one.
        vars(holder).update({key: vars(module)[key] for key in target.names & vars(module).keys()})
        holder = holder if graph_names(holder) else module
    else:
        holder = module
    return holder, _choose_export(holder, file, name, target.factories)


def _choose_export(module: ModuleType, file: str, name: str | None, factories: list[str]) -> str:
    graphs = graph_names(module, factories)
    if name is not None:
        try:
            export_of(module, name)
        except AttributeError:
            raise failures.no_export(file, name, graphs) from None
        return name
    if not graphs:
        raise failures.no_graph(
            file, [key for key, value in vars(module).items() if _is_defined_in(module, key, value)]
        )
    inner = [subgraph_of(node) for key in graphs for node in _nodes(export_of(module, key))]
    outermost = [key for key in graphs if all(export_of(module, key) is not subgraph for subgraph in inner)] or graphs
    conventional = [key for key in outermost if key in CONVENTIONAL_NAMES]
    for candidates in (outermost, conventional):
        if len({id(export_of(module, key)) for key in candidates}) == 1:
            return candidates[0]
    raise failures.several_graphs(file, graphs)


def graph_names(module: ModuleType, factories: Sequence[str] = ()) -> list[str]:
    """Compiled graphs, else builders, else graphs that an object holds, else functions that seem to make one."""
    members = vars(module).items()
    return (
        [name for name, value in members if issubclass(type(value), Pregel)]
        or [name for name, value in members if issubclass(type(value), StateGraph)]
        or [f"{name}.{key}" for name, value in members for key in _held_graphs(value)]
        or [name for name in factories if name in vars(module)]
        or [name for name, value in members if _is_factory(module, value)]
    )


def _held_graphs(value: object) -> list[str]:
    if issubclass(type(value), type | ModuleType) or not type(value).__dictoffset__:
        return []
    return [key for key, held in object.__getattribute__(value, "__dict__").items() if issubclass(type(held), Pregel)]


def _nodes(value: object) -> list[Any]:
    return [*value.nodes.values()] if isinstance(value, Pregel) else []


def _is_factory(module: ModuleType, value: object) -> bool:
    if not inspect.isfunction(value) or value.__module__ != module.__name__:
        return False
    code = inspect.unwrap(value).__code__
    # One that fills a global, as a web application's `lifespan` does, gives no graph.
    fills_global = any(step.opname == "STORE_GLOBAL" for step in dis.get_instructions(code))
    return not fills_global and not _GRAPH_MAKERS.isdisjoint(code.co_names)


def _is_defined_in(module: ModuleType, name: str, value: object) -> bool:
    is_imported = inspect.ismodule(value) or (callable(value) and getattr(value, "__module__", None) != module.__name__)
    return not name.startswith("_") and not is_imported
