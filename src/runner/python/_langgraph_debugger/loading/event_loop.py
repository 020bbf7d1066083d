"""Chooses between `invoke` and `ainvoke`.

Async parts fail under `invoke`. Under `ainvoke`, plain nodes move to other threads, which not all survive.
"""

import inspect
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from types import FunctionType, MethodType
from typing import Any

from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import Graph, own_function, parts_of
from ..user_code import is_user_file

# A longer collection is data, not tools or agents.
_ITEMS_SEARCHED = 1000
_WRAPPERS = ("wrap_model_call", "wrap_tool_call")


def needs_event_loop(graph: Graph) -> bool:
    if type(graph.checkpointer).__name__.startswith("Async"):
        return True
    waiting: list[Any] = [graph]
    seen: dict[int, object] = {}
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if _is_only_async(value):
            return True
        waiting += _reached_from(value)
    return False


def _is_a(value: object, kind: Any) -> bool:
    """`isinstance` would wake a lazy proxy."""
    return issubclass(type(value), kind)


def _middleware_class() -> Any:
    return getattr(sys.modules.get("langchain.agents.middleware.types"), "AgentMiddleware", ())


def _is_only_async(value: Any) -> bool:
    if _is_a(value, BaseTool):
        if hasattr(value, "coroutine"):
            return bool(value.coroutine) and not getattr(value, "func", None)
        # `_run` is abstract, so a class with only `_arun` has one that refuses.
        return bool(inspect.unwrap(type(value)._run).__code__.co_names == ("NotImplementedError",))
    if _is_a(value, base := _middleware_class()):
        own = [name for hook in _WRAPPERS for name in (hook, f"a{hook}") if _overrides(value, base, name)]
        return any(f"a{hook}" in own and hook not in own for hook in _WRAPPERS)
    return _is_a(value, Runnable) and own_function(value) is not None and getattr(value, "func", None) is None


def _overrides(value: object, base: type, name: str) -> bool:
    return getattr(type(value), name) is not getattr(base, name)


def _reached_from(value: Any) -> Iterable[Any]:
    """Agents keep their sub-agents, tools and middleware in closures."""
    if _is_a(value, Pregel):
        branches = getattr(getattr(value, "builder", None), "branches", {})
        routers = [branch.path for of_node in branches.values() for branch in of_node.values()]
        return [*(node.bound for node in value.nodes.values()), *routers]
    if _is_a(value, Runnable):
        # Only an async form is followed: what a plain function calls, it calls in the same way under both.
        forms = [vars(value).get(name) for name in ("afunc", "coroutine", "_awrap_tool_call")]
        return [*parts_of(value), *forms]
    if _is_a(value, _middleware_class()):
        return [*vars(value).values()]
    if _is_a(value, dict):
        return islice(dict.values(value), _ITEMS_SEARCHED)
    if _is_a(value, list | tuple):
        return islice(value, _ITEMS_SEARCHED)
    if _is_a(value, MethodType):
        return [value.__self__]
    return _used_by(value) if _is_a(value, FunctionType) else []


def _used_by(function: FunctionType) -> list[Any]:
    code = function.__code__
    used = [function.__globals__.get(name) for name in code.co_names] if is_user_file(code.co_filename) else []
    for cell in function.__closure__ or ():
        # A cell is empty until its variable is assigned.
        with suppress(ValueError):
            used.append(cell.cell_contents)
    return used
