"""Calls the application's checkpointer: the graph's own, or the one that langgraph.json names."""

import asyncio
import importlib
import inspect
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractAsyncContextManager, AbstractContextManager, AsyncExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from ..errors import UserError
from ..loading.modules import module_at
from ..protocol import LoadServerCheckpointer
from ..threads import start_own_thread

AsTheGraphRuns = Callable[[Callable[[], Any], Callable[[], Awaitable[Any]]], Future[Any]]


class SaverCalls:
    """Its methods wait."""

    def __init__(self, saver: Any, run: AsTheGraphRuns) -> None:
        self.saver = saver
        self._run = run

    def call(self, method: str, *arguments: object, **options: object) -> Any:
        plain, awaited = getattr(self.saver, method), getattr(self.saver, f"a{method}")
        return self._either_way(lambda: plain(*arguments, **options), lambda: awaited(*arguments, **options))

    def saved(self, config: RunnableConfig | None, **options: int) -> list[CheckpointTuple]:
        async def collect() -> list[CheckpointTuple]:
            return [saved async for saved in self.saver.alist(config, **options)]

        return [*self._either_way(lambda: [*self.saver.list(config, **options)], collect)]

    @property
    def takes_task_path(self) -> bool:
        """One that was written for an old LangGraph has no such parameter."""
        methods = self.saver.put_writes, self.saver.aput_writes
        return all("task_path" in inspect.signature(method).parameters for method in methods)

    def _either_way(self, call: Callable[[], Any], acall: Callable[[], Awaitable[Any]]) -> Any:
        """An async factory may give a graph whose saver, like `SqliteSaver`, has only plain methods."""

        async def awaited_if_possible() -> Any:
            try:
                return await acall()
            except NotImplementedError:
                return call()

        return self._run(call, awaited_if_possible).result()


class ListedSaver:
    """`checkpointer.path`. It is open only during a request, so that debugging alone never connects to it."""

    def __init__(self, listed: LoadServerCheckpointer) -> None:
        self._path = listed["path"]
        self._folder = Path(listed["folder"])

    @contextmanager
    def opened(self) -> Iterator[SaverCalls]:
        entered: Future[object] = Future()
        closing: Future[None] = Future()

        async def hold() -> None:
            """One task enters and leaves it, as a pool's task group demands."""
            async with AsyncExitStack() as stack:
                entered.set_result(await _saver_from(self._export(), stack))
                await asyncio.wrap_future(closing)

        holder = asyncio.run_coroutine_threadsafe(hold(), self._loop)
        either: list[Future[Any]] = [entered, holder]
        wait(either, return_when=FIRST_COMPLETED)
        if not entered.done():
            error = holder.exception()
            raise UserError(f'"checkpointer.path" in langgraph.json is "{self._path}", which failed: {error}')
        try:
            yield SaverCalls(entered.result(), self._run)
        finally:
            closing.set_result(None)
            holder.result()

    def _export(self) -> object:
        place, _, name = self._path.rpartition(":" if ":" in self._path else ".")
        is_file = place.endswith(".py")
        return getattr(module_at(self._folder / place) if is_file else importlib.import_module(place), name)

    def _run(self, _call: object, acall: Callable[[], Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(acall(), self._loop)

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """On Windows, psycopg refuses the default kind."""
        loop = asyncio.SelectorEventLoop()
        start_own_thread(loop.run_forever)
        return loop


async def _saver_from(value: Any, stack: AsyncExitStack) -> object:
    """It takes what LangGraph's server takes."""
    if isinstance(value, BaseCheckpointSaver):
        return value
    if isinstance(value, AbstractAsyncContextManager):
        return await _saver_from(await stack.enter_async_context(value), stack)
    if isinstance(value, AbstractContextManager):
        return await _saver_from(stack.enter_context(value), stack)
    if inspect.isawaitable(value):
        return await _saver_from(await value, stack)
    if callable(value):
        return await _saver_from(value(), stack)
    raise TypeError(f"it gives a value of type {type(value).__name__}, and no checkpointer")
