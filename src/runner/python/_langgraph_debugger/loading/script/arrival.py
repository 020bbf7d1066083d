"""Leaves a script at the place where it would begin to use its graph, with all that it has opened still open."""

import asyncio
import atexit
from collections.abc import Coroutine
from contextlib import AbstractContextManager
from contextvars import Context, copy_context
from typing import Any, NoReturn

from ...instrument.internals.patching import Hook, replace
from ...main_thread import MainThread


class Arrived(SystemExit):
    """It is the kind of exception that also gets out of an event loop."""


class Arrival:
    def __init__(self, main_thread: MainThread) -> None:
        self.is_awaited = False
        self.variables: dict[str, Any] | None = None
        self.context = Context()
        # Nothing else refers to a task that waits for ever.
        self.task: asyncio.Task[Any] | None = None
        self._main_thread = main_thread

    def keep_event_loops(self) -> None:
        """`asyncio.run` would cancel the task that holds the graph's connections."""

        def run(original: Hook, main: Coroutine[Any, Any, object], **options: Any) -> object:
            return self._main_thread.complete(main) if self.is_awaited else original(main, **options)

        replace(asyncio, "run", run)

    def arrive(self, variables: dict[str, Any]) -> NoReturn:
        self._note(variables)
        raise Arrived

    async def park(self, variables: dict[str, Any]) -> None:
        self._note(variables)
        self.task = asyncio.current_task()
        loop = asyncio.get_running_loop()
        loop.call_soon(_leave_loop)
        await loop.create_future()

    def _note(self, variables: dict[str, Any]) -> None:
        self.is_awaited = False
        self.variables = {**variables}
        self.context = copy_context()


def _leave_loop() -> NoReturn:
    raise Arrived


class Kept:
    """A `with` that the arrival passes through ends with the process."""

    def __init__(self, manager: AbstractContextManager[object], main_thread: MainThread) -> None:
        self._manager = manager
        self._context = main_thread.context

    def __enter__(self) -> object:
        return self._manager.__enter__()

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: Any) -> bool | None:
        if kind is not Arrived:
            return self._manager.__exit__(kind, error, traceback)
        atexit.register(self._context.run, self._manager.__exit__, None, None, None)
        return False
