"""One process's connection to the host, and the threads that serve it."""

import _thread
import os
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Protocol

from ..link.channel import Channel, Handler
from ..protocol import (
    ENVIRONMENT,
    JOINED,
    LAST_WORDS_MS,
    LOST_AT_EXIT,
    MAX_BACKLOG,
    PROCESS_ID_LENGTH,
    REPORT_DELAY_MS,
    TROUBLE,
    ConfigureParams,
    EnvironmentNews,
    Holds,
    ProcessJoined,
    trouble,
)
from ..threads import start_own_thread
from ..values import secret_texts
from .excuse import excuse
from .pipe_ends import Inbox, Outbox, open_end
from .settings import possible_credentials

# Where nobody watches, events may wait longer for their step's message.
_UNWATCHED_DELAY_MS = 100
_POLL_SECONDS = 0.005
_CROWD = 4


class Reporter(Protocol):
    def flush(self) -> None: ...

    def hold(self, holds: Holds) -> None: ...

    def configure(self, switches: ConfigureParams) -> None: ...

    def let_go(self) -> None: ...

    def forget_after_fork(self) -> None: ...


class Line:
    def __init__(self, address: str, *, may_hold: bool) -> None:
        self.may_hold = may_hold
        self.is_closed = False
        self._address = address
        # The runs that are being recorded, by id.
        self.reporters: dict[int, Reporter] = {}
        process_id = os.urandom(PROCESS_ID_LENGTH // 2).hex().encode()
        self._ends = [open_end(f"{address}-{end}", process_id) for end in ("in", "out")]
        self._outbox = Outbox(self._ends[1])
        self.channel = Channel(Inbox(self._ends[0]), self._outbox)
        self._has_events: SimpleQueue[None] = SimpleQueue()
        self._is_flush_due = False
        self._environment: object = None
        self.channel.notify(JOINED, ProcessJoined(), flush=True)

    def serve(self, handler: Handler) -> None:
        self._start(self._outbox.send_the_rest)
        self._start(self._flush_in_time)
        self._start(lambda: self.channel.listen(handler))

    def tell_environment(self) -> None:
        # Decoding it takes as long as recording a step.
        encoded = dict(getattr(os.environ, "_data", os.environ))
        if encoded != self._environment:
            self._environment, variables = encoded, dict(os.environ)
            secret_texts.note_new_environment(tuple(possible_credentials(variables)))
            self.channel.notify(ENVIRONMENT, EnvironmentNews(variables=variables), flush=False)

    @property
    def is_behind(self) -> bool:
        return self._outbox.backlog > MAX_BACKLOG

    @property
    def is_crowded(self) -> bool:
        """Steps then leave together, at the latest with the end of a call. Each would wake the host."""
        return len(self.reporters) > _CROWD and not self.may_hold

    def tell_trouble(self, message: str, run_id: int | None = None) -> None:
        self.channel.notify(TROUBLE, trouble(message=message, runId=run_id), flush=True)

    def flush_soon(self) -> None:
        if not self._is_flush_due:
            self._is_flush_due = True
            self._has_events.put(None)

    def say_last_words(self) -> None:
        self._flush()
        left, moved_at = self._outbox.backlog, time.monotonic()
        with suppress(KeyboardInterrupt):
            while left and time.monotonic() - moved_at < LAST_WORDS_MS / 1000:
                time.sleep(_POLL_SECONDS)
                if left != self._outbox.backlog:
                    left, moved_at = self._outbox.backlog, time.monotonic()
        if self._outbox.backlog:
            self._outbox.close()
            with suppress(OSError):
                excuse(self._address, LOST_AT_EXIT)

    def forget_after_fork(self) -> None:
        """The connection and its runs are the parent's."""
        self.is_closed = True
        self._outbox.close()
        for end in self._ends:
            end.close()
        for reporter in self.reporters.copy().values():
            reporter.forget_after_fork()

    def _start(self, work: Callable[[], object]) -> None:
        def run() -> None:
            with suppress(Exception):
                work()
            self._close()

        if self.may_hold:
            start_own_thread(run)
        else:
            # `threading` does not list it, so an application that counts or joins its threads finds only its own.
            _thread.start_new_thread(run, ())

    def _close(self) -> None:
        self.is_closed = True
        self._outbox.close()
        self._has_events.put(None)
        for reporter in self.reporters.copy().values():
            reporter.let_go()

    def _flush(self) -> None:
        for reporter in self.reporters.copy().values():
            reporter.flush()
        self._outbox.flush()

    def _flush_in_time(self) -> None:
        while not self.is_closed:
            self._has_events.get()
            time.sleep((REPORT_DELAY_MS if self.may_hold else _UNWATCHED_DELAY_MS) / 1000)
            self._is_flush_due = False
            self._flush()
