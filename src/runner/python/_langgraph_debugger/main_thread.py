"""Runs user code on the main thread, as a script would: a module's `sqlite3` connection works on no other."""

import asyncio
import contextvars
import queue
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import NoReturn, TypeVar

from .threads import start_own_thread

T = TypeVar("T")

# After this long the main thread counts as stuck, say in a node of a run that was given up.
_PATIENCE_SECONDS = 2.0


def settle(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        result = work()
    except BaseException as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(result)


class Claim:
    """Lets a job run once, on the main thread or in its place."""

    def __init__(self) -> None:
        self._free = threading.Lock()
        self._taken = threading.Event()

    def take(self) -> bool:
        self._taken.set()
        return self._free.acquire(blocking=False)

    def unless_taken(self, job: Callable[[], object]) -> None:
        def stand_in() -> None:
            if not self._taken.wait(_PATIENCE_SECONDS):
                threading.Thread(target=job, daemon=True).start()

        start_own_thread(stand_in)


class MainThread:
    """It takes plain jobs until the graph needs an event loop. From then on it runs that one loop for good."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._loop: asyncio.AbstractEventLoop | None = None
        # The graph is loaded in this, and every job starts from a copy, with what the user's module or factory has set.
        self.context = contextvars.Context()

    def serve(self) -> NoReturn:
        while self._loop is None:
            self._jobs.get()()
        while True:
            try:
                self._loop.run_forever()
            except (SystemExit, KeyboardInterrupt):
                # A node raised it, and asyncio hands it to the node's task as well.
                continue

    def event_loop(self) -> asyncio.AbstractEventLoop:
        """To be called first by a job. The loop starts when that job is over."""
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop

    def complete(self, work: Awaitable[T]) -> T:
        """For the load. A task's context is a copy, so what the work sets there is carried over."""

        async def with_context() -> tuple[T, contextvars.Context]:
            return await work, contextvars.copy_context()

        result, context = self.event_loop().run_until_complete(with_context())
        for variable, setting in context.items():
            variable.set(setting)
        return result

    def settle_event_loop(self, script_loop: asyncio.AbstractEventLoop | None, *, is_async: bool) -> None:
        """After the load. With a loop, plain jobs move to other threads, so one that has no work is dropped."""
        if script_loop:
            self._loop = script_loop
        elif is_async:
            self.event_loop()
        elif self._loop and not asyncio.all_tasks(self._loop):
            self._loop = None

    def submit(self, work: Callable[[], T]) -> Future[T]:
        outcome: Future[T] = Future()
        claim = Claim()

        def job() -> None:
            if claim.take():
                # A job may start inside a held run, whose config it must not inherit.
                self.context.copy().run(settle, outcome, work)

        if self._loop is None:
            self._jobs.put(job)
            claim.unless_taken(job)
        else:
            threading.Thread(target=job, daemon=True).start()
        return outcome

    def submit_async(self, work: Callable[[], Awaitable[T]]) -> Future[T]:
        outcome: Future[T] = Future()
        claim = Claim()

        async def job() -> None:
            if claim.take():
                try:
                    outcome.set_result(await work())
                except BaseException as error:
                    outcome.set_exception(error)

        self.context.copy().run(asyncio.run_coroutine_threadsafe, job(), self.event_loop())
        claim.unless_taken(lambda: self.context.copy().run(asyncio.run, job()))
        return outcome

    def wait(self, answer: Future[T]) -> T:
        """While the main thread is held at a gate, it takes other jobs."""
        if self._loop is None and threading.current_thread() is threading.main_thread():
            answer.add_done_callback(lambda _: self._jobs.put(lambda: None))
            while not answer.done():
                self._jobs.get()()
        return answer.result()
