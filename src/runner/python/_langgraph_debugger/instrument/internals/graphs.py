"""Looks inside compiled graphs and their nodes, and builds the config of a call."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import (
    RunnableConfig,
    RunnableLambda,
    RunnableParallel,
    RunnableSequence,
    RunnableWithFallbacks,
)
from langchain_core.runnables.base import RunnableBindingBase
from langgraph._internal._config import merge_configs
from langgraph._internal._runnable import RunnableCallable, RunnableSeq
from langgraph.pregel import Pregel
from langgraph.pregel._utils import get_function_nonlocals
from pydantic import BaseModel

from ...protocol import RunSettings
from ...user_code import is_user_file

Graph = Pregel[Any, Any, Any, Any]


def call_config(graph: Graph, settings: RunSettings, callbacks: list[BaseCallbackHandler]) -> RunnableConfig:
    """A call's config replaces the graph's own, key by key, so this one includes it."""
    ours = {**settings.get("configurable", {}), "thread_id": settings["threadId"]}
    config = merge_configs(graph.config, {"configurable": ours, "callbacks": callbacks})
    # The cursor decides where a run starts, whatever `configurable` says.
    for key in ("checkpoint_id", "checkpoint_ns"):
        config["configurable"].pop(key, None)
    if "recursionLimit" in settings:
        config["recursion_limit"] = settings["recursionLimit"]
    return config


class LaidOverContext(dict[str, object]):
    """In place of the settings' context, where an application's call has a live one."""

    def __init__(self, build: Callable[[], object]) -> None:
        self.build = build


def call_context(graph: Graph, settings: RunSettings) -> object:
    """A launch can give only JSON, and 0.6 does not turn that into the schema's class."""
    if isinstance(context := settings.get("context"), LaidOverContext):
        return context.build()
    schema: Any = graph.context_schema
    is_class = isinstance(schema, type) and (issubclass(schema, BaseModel) or dataclasses.is_dataclass(schema))
    return schema(**settings["context"]) if is_class and "context" in settings else settings.get("context")


def parts_of(runnable: Any) -> Iterator[Any]:
    """The runnable, and those that it is a sequence, a set or a wrapper of."""
    yield runnable
    if isinstance(runnable, RunnableBindingBase):
        inner = [runnable.bound]
    elif isinstance(runnable, RunnableWithFallbacks):
        inner = [runnable.runnable]
    elif isinstance(runnable, RunnableSequence | RunnableSeq):
        inner = runnable.steps
    elif isinstance(runnable, RunnableParallel):
        inner = [*runnable.steps__.values()]
    else:
        # Asked for an unknown attribute, a configurable model builds its client, which may have no key yet.
        has_tools = inspect.getattr_static(runnable, "tools_by_name", None) is not None
        inner = [*runnable.tools_by_name.values()] if has_tools else []
    for part in inner:
        yield from parts_of(part)


def own_function(runnable: Any) -> Callable[..., Any] | None:
    if not isinstance(runnable, RunnableCallable | RunnableLambda):
        return None
    return getattr(runnable, "func", None) or getattr(runnable, "afunc", None)


def node_function(runnable: Any) -> Callable[..., Any] | None:
    """The user's function behind a node, under its decorators and partials."""
    for part in parts_of(runnable):
        function: Any = own_function(part)
        while function is not None and not (inspect.isfunction(function) and not hasattr(function, "__wrapped__")):
            function = _wrapped(function)
        if function is not None and is_user_file(function.__code__.co_filename):
            return function
    return None


def _wrapped(function: Any) -> Any:
    if hasattr(function, "__wrapped__"):
        return function.__wrapped__
    if isinstance(function, functools.partial):
        return function.func
    if inspect.ismethod(function):
        return function.__func__
    call = inspect.getattr_static(type(function), "__call__", None)
    return call if inspect.isfunction(call) else None


def subgraph_of(node: Any) -> Graph | None:
    """LangGraph's own search leaves out subgraphs that have `checkpointer=False`."""
    known = [*node.subgraphs, *parts_of(node.bound)]
    if graph := next((part for part in known if isinstance(part, Pregel)), None):
        return graph
    function = node_function(node.bound)
    used = [getattr(value, "__self__", value) for value in get_function_nonlocals(function)] if function else []
    return next((value for value in used if isinstance(value, Pregel)), None)
