"""Reports a task's custom events and store operations, at a cost that stays small however many there are."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from ..link.host_link import HostLink
from ..protocol import ACTIVITY_INTERVAL_MS, KEPT_ACTIVITY, RunnerEvent, custom_event
from ..threads import start_own_thread
from .direct_writes import DirectWrites

# It gets its index, and is called only if it is reported, since writing a value is most of the cost.
Entry = Callable[[int], RunnerEvent]

# A subgraph's writer passes each chunk on to that of the task around it.
_is_passing_on: ContextVar[bool] = ContextVar("langgraph_debugger_passing_on", default=False)


class _Feed:
    def __init__(self, link: HostLink) -> None:
        self._link = link
        self._lock = threading.RLock()
        self._count = 0
        self._unsent: deque[tuple[Entry, int]] = deque(maxlen=KEPT_ACTIVITY)
        self._is_timed = False

    def add(self, entry: Entry) -> None:
        with self._lock:
            index, self._count = self._count, self._count + 1
            if index < KEPT_ACTIVITY:
                self._send(entry, index)
                return
            self._unsent.append((entry, index))
            if not self._is_timed:
                self._is_timed = True
                # The system may have no thread to give.
                with suppress(RuntimeError):
                    start_own_thread(self._send_newest_in_time)

    def flush(self) -> None:
        with self._lock:
            while self._unsent:
                self._send(*self._unsent.popleft())

    def _send_newest_in_time(self) -> None:
        time.sleep(ACTIVITY_INTERVAL_MS / 1000)
        with self._lock:
            self._is_timed = False
            if self._unsent:
                self._send(*self._unsent.pop())

    def _send(self, entry: Entry, index: int) -> None:
        # This is inside the user's own call, which must not fail for a value that cannot be written.
        with suppress(Exception):
            if not self._link.is_over:
                self._link.report(entry(index))


class Activity:
    def __init__(self, link: HostLink, task_id: str) -> None:
        self.link = link
        self.task_id = task_id
        # The long-term store that the task is given.
        self.store: object = None
        self.direct_writes = DirectWrites(deque())
        self._feeds: dict[str, _Feed] = {}

    def note_event(self, data: object, name: str | None = None) -> None:
        # A loop may send one object again and again, with other counts in it.
        sent = data.copy() if type(data) is dict else data
        self._feed("events").add(
            lambda index: custom_event(taskId=self.task_id, index=index, name=name, data=self.link.hash(sent))
        )

    def note_operation(self, entry: Entry) -> None:
        self._feed("operations").add(entry)

    def watched_writer(self, writer: Callable[..., Any]) -> Callable[..., Any]:
        def stream_writer(*arguments: object, **options: object) -> Any:
            if arguments and not _is_passing_on.get():
                self.note_event(arguments[0])
            token = _is_passing_on.set(True)
            try:
                return writer(*arguments, **options)
            finally:
                _is_passing_on.reset(token)

        return stream_writer

    def flush(self) -> None:
        for feed in [*self._feeds.values()]:
            feed.flush()

    def restart(self) -> None:
        """For another attempt, which counts from 0."""
        self.flush()
        self._feeds = {}

    def _feed(self, kind: str) -> _Feed:
        return self._feeds.get(kind) or self._feeds.setdefault(kind, _Feed(self.link))
