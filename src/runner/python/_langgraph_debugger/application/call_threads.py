"""Where the user's code runs at the host's request, in a process whose main thread is the application's."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from ..main_thread import MainThread, settle

T = TypeVar("T")


class CallThreads(MainThread):
    def __init__(self, loop: asyncio.AbstractEventLoop | None) -> None:
        """`loop` is the call's own, to which its clients and its checkpointer are bound."""
        super().__init__()
        self._loop = loop

    def submit(self, work: Callable[[], T]) -> Future[T]:
        outcome: Future[T] = Future()
        threading.Thread(target=self.context.copy().run, args=(settle, outcome, work), daemon=True).start()
        return outcome

    def submit_async(self, work: Callable[[], Awaitable[T]]) -> Future[T]:
        async def awaited() -> T:
            return await work()

        if self._loop and self._loop.is_running():
            return super().submit_async(work)
        return self.submit(lambda: asyncio.run(awaited()))

    def wait(self, answer: Future[T]) -> T:
        return answer.result()
