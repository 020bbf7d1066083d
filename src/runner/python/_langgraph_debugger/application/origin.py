"""Notes where each graph is compiled, and names it by what stays the same from one run of a program to the next."""

import dis
import re
import sys
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.runnables.base import RunnableBindingBase
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import Graph
from ..instrument.internals.patching import Hook, replace
from ..protocol import GraphOriginPlace
from ..user_code import absolute, is_runner_file, is_user_file, is_user_module, stack_frames

_TOP_LEVEL = "<module>"
_COMPILES = re.compile(r"compile|create_\w*agent|entrypoint")
_LOADS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_GLOBAL", "LOAD_NAME")
_REMEMBERED_NAMES = 1000
_FRAMEWORKS = ("langgraph", "langchain", "deepagents", "typing_extensions", "warnings", "functools", "contextlib")


@dataclass
class _Compilation:
    code: CodeType
    instruction: int
    # The modules whose top level was running, innermost first.
    modules: list[str]
    # The globals that hold it or a copy, with the `id` of what each holds.
    bindings: list[tuple[int, GraphOriginPlace]] | None = None


# By a graph's first node, which its copies share.
_compilations: "WeakKeyDictionary[object, _Compilation]" = WeakKeyDictionary()
# Where a graph was compiled that no module holds. One for each request must not cost a search each.
_unbound: set[tuple[str, str, int]] = set()


def note_where_graphs_are_compiled() -> None:
    def compile_graph(original: Hook, *arguments: Any, **options: Any) -> Any:
        graph = original(*arguments, **options)
        _note(graph)
        return graph

    def init(original: Hook, graph: Graph, *arguments: Any, **options: Any) -> None:
        original(graph, *arguments, **options)
        _note(graph)

    replace(StateGraph, "compile", compile_graph)
    # For the functional API. A `StateGraph` adds its nodes later.
    replace(Pregel, "__init__", init)


def place_of(graph: Graph) -> GraphOriginPlace | None:
    if (node := _first_node(graph)) is None or (compilation := _compilations.get(node)) is None:
        return None
    code = compilation.code
    if compilation.bindings is None:
        site = code.co_filename, code.co_name, compilation.instruction
        others = [] if site in _unbound else [name for name, module in [*sys.modules.items()] if is_user_module(module)]
        compilation.bindings = [*_bindings_of(node, [*compilation.modules, *others])]
        if not compilation.bindings:
            _unbound.add(site)
    if bindings := compilation.bindings:
        nearest = [(held, place) for held, place in bindings if place["file"] == bindings[0][1]["file"]]
        return min(nearest, key=lambda each: (each[1]["name"].startswith("_"), each[0] != id(graph)))[1]
    return {"file": absolute(code.co_filename), "name": _name_of(code, compilation.instruction)}


@lru_cache(_REMEMBERED_NAMES)
def _name_of(code: CodeType, instruction: int) -> str:
    """With a number for all but the last graph that the function's code compiles."""
    sites = [
        step.offset
        for before, step in pairwise(dis.get_instructions(code))
        if step.opname in _LOADS and _COMPILES.fullmatch(step.argval) and before.argval != "re"
    ]
    ordinal = bisect(sites, instruction)
    name = str(getattr(code, "co_qualname", code.co_name)).replace("<locals>.", "")
    return name if ordinal in (0, len(sites)) else f"{name}#{ordinal}"


def _first_node(graph: object) -> object | None:
    """`isinstance` would wake a lazy proxy."""
    while issubclass(type(graph), RunnableBindingBase):
        graph = vars(graph).get("bound")
    return next(iter(vars(graph).get("nodes", {}).values()), None) if issubclass(type(graph), Pregel) else None


def _bindings_of(node: object, modules: list[str]) -> Iterator[tuple[int, GraphOriginPlace]]:
    for module in filter(is_user_module, map(sys.modules.get, dict.fromkeys(modules))):
        names = object.__getattribute__(module, "__dict__").copy()
        for name, value in names.items():
            if _first_node(value) is node and "__file__" in names:
                yield id(value), {"file": absolute(names["__file__"]), "name": name}


def _note(graph: Graph) -> None:
    if (node := _first_node(graph)) is None or node in _compilations:
        return
    frames = [*stack_frames()]
    users = [frame for frame in frames if is_user_file(frame.f_code.co_filename)]
    makers = [*filter(_is_function, users or filter(_is_no_framework, frames))]
    if makers:
        modules = [str(frame.f_globals.get("__name__")) for frame in users if frame.f_code.co_name == _TOP_LEVEL]
        _compilations[node] = _Compilation(makers[0].f_code, makers[0].f_lasti, modules)


def _is_function(frame: FrameType) -> bool:
    """Only some versions of Python give a comprehension a frame."""
    return frame.f_code.co_name not in ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")


def _is_no_framework(frame: FrameType) -> bool:
    """For an application that is itself installed."""
    module = str(frame.f_globals.get("__name__"))
    return not is_runner_file(frame.f_code.co_filename) and not module.startswith(_FRAMEWORKS)
