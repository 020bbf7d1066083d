"""Turns an export into a compiled graph: compiles a builder, calls a factory, enters a context manager."""

import asyncio
import atexit
import inspect
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from contextvars import Context, copy_context
from typing import Any

from langchain_core.runnables import RunnableBinding
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..instrument.long_term_store import StoreSupply
from ..main_thread import MainThread
from ..protocol import LoadParams
from . import failures
from .factory_arguments import configurable_for, runtime_for, takes_runtime
from .store_index import store_index_of


class Resolver:
    def __init__(self, params: LoadParams, name: str, main_thread: MainThread) -> None:
        self.awaited_anything = False
        # The same as Python source, for a saved test. In each, `{}` is the value so far.
        self.steps: list[str] = []
        self.configurable = configurable_for(params)
        self.store = StoreSupply(store_index_of(params))
        self._params = params
        self._name = name
        self._main_thread = main_thread

    def resolve(self, value: Any, *, may_call: bool = True) -> object:
        """Gives back what it ends with, which may be no graph."""
        if isinstance(value, Pregel):
            return value
        if isinstance(value, StateGraph):
            self.steps.append("{}.compile()")
            return value.compile()
        if isinstance(value, RunnableBinding) and isinstance(value.bound, Pregel):
            self.steps.append("{}.bound")
            return value.bound.with_config(value.config)
        if isinstance(value, AbstractContextManager):
            self.steps.append("stack.enter_context({})")
            entered = value.__enter__()
            # A `ContextVar` can only be reset in the context in which it was set.
            atexit.register(self._main_thread.context.run, value.__exit__, None, None, None)
            return self.resolve(entered, may_call=False)
        if isinstance(value, AbstractAsyncContextManager) or inspect.isawaitable(value):
            self.awaited_anything = True
            awaited = "{}" if inspect.isawaitable(value) else "stack.enter_async_context({})"
            self.steps.append(f"loop.run_until_complete({awaited})")
            result = self._main_thread.complete(value if inspect.isawaitable(value) else _enter_for_good(value))
            return self.resolve(result, may_call=False)
        if may_call and callable(value) and not isinstance(value, type):
            return self.resolve(self._call(value), may_call=False)
        return value

    def _call(self, factory: Callable[..., object]) -> object:
        parameters = inspect.signature(factory).parameters.values()
        required = [
            p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]
        takers = {p.name: "runtime" for p in parameters if takes_runtime(p)}
        others = [name for name in required if name not in takers]
        if len(takers) > 1 or len(others) > 1:
            raise failures.factory_arguments(self._params["file"], self._name, required)
        takers.setdefault(others[0] if others else "config", "config")
        positional, named, texts = [], {}, []
        for parameter in parameters:
            if kind := takers.get(parameter.name):
                value = (
                    {"configurable": self.configurable} if kind == "config" else runtime_for(self._params, self.store)
                )
                if parameter.kind is parameter.POSITIONAL_ONLY:
                    positional.append(value)
                    texts.append(f"{{{kind}}}")
                else:
                    named[parameter.name] = value
                    texts.append(f"{parameter.name}={{{kind}}}")
        self.steps.append(f"{{}}({', '.join(texts)})")
        return factory(*positional, **named)


async def _enter_for_good(manager: AbstractAsyncContextManager[object]) -> object:
    """One task enters and leaves it, as the task groups inside MCP's clients demand."""
    loop = asyncio.get_running_loop()
    entered: asyncio.Future[tuple[object, Context]] = loop.create_future()
    closing = asyncio.Event()

    async def hold() -> None:
        async with manager as value:
            entered.set_result((value, copy_context()))
            await closing.wait()

    holder: asyncio.Future[Any] = loop.create_task(hold())

    async def close() -> None:
        closing.set()
        await holder

    await asyncio.wait([entered, holder], return_when=asyncio.FIRST_COMPLETED)
    if holder.done():
        holder.result()
    atexit.register(lambda: asyncio.run_coroutine_threadsafe(close(), loop).result())
    value, context = entered.result()
    for variable, setting in context.items():
        variable.set(setting)
    return value
