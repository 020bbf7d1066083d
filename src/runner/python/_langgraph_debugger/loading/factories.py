"""Turns an export into a compiled graph: compiles a builder, calls a factory, enters a context manager."""

import asyncio
import atexit
import inspect
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import Any

from langchain_core.runnables import RunnableBinding
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ..main_thread import MainThread
from ..protocol import LoadParams
from . import failures


class Resolver:
    def __init__(self, params: LoadParams, name: str, main_thread: MainThread) -> None:
        self.awaited_anything = False
        # The same as Python source, for a saved test. In each, `{}` is the value so far.
        self.steps: list[str] = []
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
            atexit.register(value.__exit__, None, None, None)
            return self.resolve(entered, may_call=False)
        if isinstance(value, AbstractAsyncContextManager) or inspect.isawaitable(value):
            self.awaited_anything = True
            awaited = "{}" if inspect.isawaitable(value) else "stack.enter_async_context({})"
            self.steps.append(f"loop.run_until_complete({awaited})")
            loop = self._main_thread.event_loop()
            result = loop.run_until_complete(value if inspect.isawaitable(value) else _enter_for_good(value))
            return self.resolve(result, may_call=False)
        if may_call and callable(value) and not isinstance(value, type):
            return self.resolve(self._call(value), may_call=False)
        return value

    def _call(self, factory: Callable[..., object]) -> object:
        parameters = inspect.signature(factory).parameters.values()
        required = [
            p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]
        if len(required) > 1:
            raise failures.factory_arguments(self._params["file"], self._name, required)
        config = {"configurable": self._params.get("configurable", {})}
        taker = next((p for p in parameters if p.name in (required or ["config"])), None)
        if taker is None:
            self.steps.append("{}()")
            return factory()
        self.steps.append("{}({config})" if taker.kind is taker.POSITIONAL_ONLY else f"{{}}({taker.name}={{config}})")
        return factory(config) if taker.kind is taker.POSITIONAL_ONLY else factory(**{taker.name: config})


async def _enter_for_good(manager: AbstractAsyncContextManager[object]) -> object:
    """One task enters and leaves it, as the task groups inside MCP's clients demand."""
    loop = asyncio.get_running_loop()
    entered: asyncio.Future[object] = loop.create_future()
    closing = asyncio.Event()

    async def hold() -> None:
        async with manager as value:
            entered.set_result(value)
            await closing.wait()

    holder: asyncio.Future[Any] = loop.create_task(hold())

    async def close() -> None:
        closing.set()
        await holder

    await asyncio.wait([entered, holder], return_when=asyncio.FIRST_COMPLETED)
    if holder.done():
        holder.result()
    atexit.register(lambda: asyncio.run_coroutine_threadsafe(close(), loop).result())
    return entered.result()
