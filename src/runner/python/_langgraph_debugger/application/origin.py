"""Notes where each graph is compiled, and names it by what stays the same from one run of a program to the next."""

import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.runnables.base import RunnableBindingBase
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import Graph
from ..instrument.internals.patching import Hook, replace
from ..protocol import GraphOriginPlace
from ..user_code import absolute, is_runner_file, is_user_file, is_user_module

_TOP_LEVEL = "<module>"
_FRAMEWORKS = ("langgraph", "langchain", "deepagents", "typing_extensions", "warnings", "functools", "contextlib")


@dataclass
class _Activation:
    """One call of a function that compiles graphs."""

    file: str
    function: str
    # A frame cannot be held without its variables, so this tells it from the next.
    marks: tuple[int, int, int]
    last_instruction: int = -1
    count: int = 0


@dataclass
class _Compilation:
    activation: _Activation
    ordinal: int
    # The modules whose top level was running, innermost first.
    modules: list[str]
    # The globals that hold it or a copy, with the `id` of what each holds.
    bindings: list[tuple[int, GraphOriginPlace]] | None = None


@dataclass
class _Newest(threading.local):
    activations: dict[tuple[str, str], _Activation] = field(default_factory=dict)


# By a graph's first node, which its copies share.
_compilations: "WeakKeyDictionary[object, _Compilation]" = WeakKeyDictionary()
_newest = _Newest()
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
    activation = compilation.activation
    if compilation.bindings is None:
        site = activation.file, activation.function, compilation.ordinal
        others = [] if site in _unbound else [name for name, module in [*sys.modules.items()] if is_user_module(module)]
        compilation.bindings = [*_bindings_of(node, [*compilation.modules, *others])]
        if not compilation.bindings:
            _unbound.add(site)
    if bindings := compilation.bindings:
        nearest = [(held, place) for held, place in bindings if place["file"] == bindings[0][1]["file"]]
        return min(nearest, key=lambda each: (each[1]["name"].startswith("_"), each[0] != id(graph)))[1]
    suffix = "" if compilation.ordinal == activation.count else f"#{compilation.ordinal}"
    return {"file": absolute(activation.file), "name": activation.function + suffix}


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
    frames = [*_frames()]
    users = [frame for frame in frames if is_user_file(frame.f_code.co_filename)]
    makers = [*filter(_is_function, users or filter(_is_no_framework, frames))]
    if makers:
        activation = _activation_of(makers[0])
        modules = [str(frame.f_globals.get("__name__")) for frame in users if frame.f_code.co_name == _TOP_LEVEL]
        _compilations[node] = _Compilation(activation, activation.count, modules)


def _frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def _is_function(frame: FrameType) -> bool:
    """Only some versions of Python give a comprehension a frame."""
    return frame.f_code.co_name not in ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")


def _is_no_framework(frame: FrameType) -> bool:
    """For an application that is itself installed."""
    module = str(frame.f_globals.get("__name__"))
    return not is_runner_file(frame.f_code.co_filename) and not module.startswith(_FRAMEWORKS)


def _activation_of(frame: FrameType) -> _Activation:
    code, caller = frame.f_code, frame.f_back
    key = code.co_filename, getattr(code, "co_qualname", code.co_name).replace("<locals>.", "")
    marks = id(frame), id(caller and caller.f_code), caller.f_lasti if caller else 0
    activation = _newest.activations.get(key)
    # The graphs of a loop are all the same one.
    if activation is None or activation.marks != marks or frame.f_lasti <= activation.last_instruction:
        activation = _newest.activations[key] = _Activation(*key, marks)
    activation.last_instruction = frame.f_lasti
    activation.count += 1
    return activation
