"""Follows one task from its start to its end, and reports how it went."""

import asyncio
import concurrent.futures
import itertools
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.errors import GraphBubbleUp, GraphInterrupt

from ..errors import describe_error
from ..protocol import TaskFinishedStatus, TaskGate, task_finished_event, task_retried_event
from .activity import Activity
from .internals.task_output import OutputWatch
from .saver import HostSaver

current_task: "ContextVar[TaskRecord | None]" = ContextVar("langgraph_debugger_task", default=None)


def milliseconds_since(moment: float) -> int:
    return round((time.perf_counter() - moment) * 1000)


class TaskRecord:
    def __init__(self, saver: HostSaver, namespace: str, name: str, task_id: str) -> None:
        self.id = task_id
        self.saver = saver
        self.activity = Activity(saver.link, task_id)
        self.attempts = 0
        self.error: BaseException | None = None
        # The last one that a retry policy was asked about.
        self.attempt_error: BaseException | None = None
        self.output: OutputWatch | None = None
        self.is_untimed = False
        # For a task that no gate has listed: its own, if it has one.
        self.gate: TaskGate | None = None
        # An error handler takes over if it fails.
        self.has_handler = False
        # The keys for which a subgraph that it runs has named the node that changed them in place.
        self.mutations_inside: set[str] = set()
        self.surrounding: AbstractContextManager[None] = nullcontext()
        self.when_finished: list[Callable[[], object]] = []
        self._link = saver.link
        self._inner_namespace = f"{namespace}|{name}:{task_id}".removeprefix("|")
        self._separate_runs = itertools.count()
        self.outer = current_task.get()
        self._duration = 0
        self._has_returned = False
        self._is_finished = False

    def pass_gate(self) -> None:
        if self.gate:
            self.is_untimed = self._link.task_gate(self.gate)["untimed"]

    async def apass_gate(self) -> None:
        if self.gate:
            self.is_untimed = (await self._link.atask_gate(self.gate))["untimed"]

    @contextmanager
    def running(self) -> Iterator[None]:
        started = time.perf_counter()
        token = current_task.set(self)
        try:
            with self.surrounding, self._link.around_task():
                yield
        except BaseException as error:
            self.error = error
            raise
        finally:
            self._has_returned = True
            self._duration = milliseconds_since(started)
            current_task.reset(token)

    def is_under_way(self) -> bool:
        """What a task leaves running after its end is no part of the run."""
        return not self._has_returned and (self.outer is None or self.outer.is_under_way())

    def namespace_for_separate_run(self) -> str:
        return f"{self._inner_namespace}:{next(self._separate_runs)}"

    def start_attempt(self, config: object) -> None:
        self.attempts += 1
        if self.attempts == 1:
            return
        with self._link.shield():
            self.activity.restart()
            error = None if self.attempt_error is None else describe_error(self.attempt_error)
            self._link.report(task_retried_event(taskId=self.id, error=error))
            if self.output:
                self.output.start_attempt(config)

    def finish(self, error: BaseException | None, *, cached: bool = False) -> None:
        if self._is_finished:
            return
        self._is_finished = True
        for callback in self.when_finished:
            callback()
        self.activity.flush()
        status = _status(error)
        finished = task_finished_event(
            taskId=self.id,
            status="handled" if status == "failed" and self.has_handler else status,
            durationMs=self._duration,
            attempts=self.attempts,
            cached=cached or None,
            error=describe_error(error) if error is not None and status == "failed" else None,
            output=self.output.result(error) if self.output else None,
        )
        self._link.report(finished)


class CountedAttempts:
    """Stands in for a task's runnable, which a retry policy calls once for each attempt."""

    def __init__(self, runnable: Runnable[Any, Any], record: TaskRecord) -> None:
        self._runnable = runnable
        self._record = record

    def invoke(self, given: Any, config: Any) -> Any:
        self._record.start_attempt(config)
        return self._runnable.invoke(given, config)

    def ainvoke(self, given: Any, config: Any) -> Any:
        self._record.start_attempt(config)
        return self._runnable.ainvoke(given, config)

    def astream(self, given: Any, config: Any) -> AsyncIterator[Any]:
        self._record.start_attempt(config)
        return self._runnable.astream(given, config)


def _status(error: BaseException | None) -> TaskFinishedStatus:
    if isinstance(error, GraphInterrupt):
        return "interrupted"
    if error is None or isinstance(error, GraphBubbleUp):
        return "done"
    return "cancelled" if isinstance(error, asyncio.CancelledError | concurrent.futures.CancelledError) else "failed"
