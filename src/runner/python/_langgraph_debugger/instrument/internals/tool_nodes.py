"""Tells the nodes that are there to carry out the last message's tool calls."""

import functools
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

from langchain_core.runnables import Runnable

from ...user_code import is_user_file
from .graphs import node_function, own_function, parts_of

# A prebuilt agent's hooks may read the calls, and have other work too.
_AGENT_HOOK = re.compile(r"\.(before|after)_(model|agent)$|^(pre|post)_model_hook$")


def runs_tools(name: str, runnable: Any) -> bool:
    return not _AGENT_HOOK.search(name) and (is_tool_node(runnable) or any(map(_handles_calls, parts_of(runnable))))


def is_tool_node(value: Any) -> bool:
    """The class counts too. It goes by name, as importing it would slow the launch of a graph that has none."""
    parts = parts_of(value) if issubclass(type(value), Runnable) else [value]
    classes = (part if issubclass(type(part), type) else type(part) for part in parts)
    return any(base.__name__.lstrip("_") == "ToolNode" for cls in classes for base in inspect.getmro(cls))


def _handles_calls(part: Any) -> bool:
    given = own_function(part)
    function: Any = node_function(part) if given else getattr(type(part), "invoke", None)
    if not inspect.isfunction(function) or not is_user_file(function.__code__.co_filename):
        return is_tool_node(getattr(given, "__self__", None))
    words = {*_words(function.__code__)}
    if words & {"tool_calls", "ToolNode"}:
        return True
    reached = [*_variables(function, words), *_arguments(given or part)]
    members = [inspect.getattr_static(owner, word, None) for owner in reached for word in words]
    return any(map(is_tool_node, [*reached, *members]))


def _words(code: CodeType) -> Iterator[str]:
    """The names and texts in a function, and in those inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
        elif isinstance(constant, str):
            yield constant


def _variables(function: Any, words: set[str]) -> Iterator[object]:
    yield from (function.__globals__[word] for word in words if word in function.__globals__)
    yield from function.__defaults__ or ()
    for cell in function.__closure__ or ():
        # A variable may have no value yet.
        with suppress(ValueError):
            yield cell.cell_contents


def _arguments(given: Any) -> list[object]:
    """What a partial, a method or a callable object hands to its function."""
    if isinstance(given, functools.partial):
        return [*given.args, *given.keywords.values(), *_arguments(given.func)]
    return [given.__self__ if inspect.ismethod(given) else given]
