"""Joins an application's process to the host, also after a fork, and tells which of its loops begin a call."""

import atexit
import os
import sys
import threading
import warnings
from contextlib import suppress
from typing import Any

from ..instrument.install import instrument
from ..instrument.internals.separate_loop import watch_of
from ..instrument.internals.shape import note_where_nodes_are_added
from ..instrument.internals.watched_loop import WatchedLoop, record_behind
from ..instrument.shadows.scope import current_scope, share_process
from ..instrument.tasks import current_task
from ..protocol import HOLDS_VARIABLE
from .call_link import CallLink
from .calls import Calls
from .line import Line
from .observed_loop import ObservedLoop
from .origin import note_where_graphs_are_compiled
from .requests import Requests


def join(address: str) -> None:
    may_hold = bool(os.environ.get(HOLDS_VARIABLE))
    requests_class = Requests
    if may_hold:
        from .held_requests import HeldRequests
        from .streams import wrap_streams

        requests_class = HeldRequests
        wrap_streams()
    process = _Process(address, requests_class, may_hold=may_hold)
    share_process()
    note_where_nodes_are_added()
    note_where_graphs_are_compiled()
    instrument(process.watch_of)
    atexit.register(process.say_last_words)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_hide_own_threads, after_in_child=process.start_afresh)
    process.calls()


class _Process:
    def __init__(self, address: str, requests_class: type[Requests], *, may_hold: bool) -> None:
        self._address = address
        self._requests_class = requests_class
        self._may_hold = may_hold
        self._connecting = threading.Lock()
        self._has_tried = False
        self._calls: Calls | None = None

    def calls(self) -> Calls | None:
        """Nothing if the host has gone."""
        with self._connecting, suppress(Exception):
            if not self._has_tried:
                self._has_tried = True
                line = Line(self._address, may_hold=self._may_hold)
                requests = self._requests_class(line)
                line.serve(requests.handle)
                self._calls = Calls(line, requests)
                # A process that `multiprocessing` has forked ends without `atexit`.
                if multiprocessing := sys.modules.get("multiprocessing.util"):
                    multiprocessing.Finalize(None, line.say_last_words, exitpriority=-sys.maxsize)
        return self._calls

    def watch_of(self, loop: Any) -> WatchedLoop | None:
        task = current_task.get() or record_behind(loop.config)
        link = task.saver.link if task and task.is_under_way() else None
        if task and isinstance(link, CallLink):
            if link.line.is_closed and not loop.is_nested:
                # A node has forked this process.
                return self._begin(loop)
            if link.observes and link.has_let_go:
                return None
            if link.observes and loop.is_nested:
                with link.shield():
                    return ObservedLoop(loop, task.saver)
                return None
        if watch := watch_of(loop):
            return watch
        # What runs in a scope is the debugger's own.
        return None if link or loop.is_nested or current_scope(may_guess=False) else self._begin(loop)

    def _begin(self, loop: Any) -> WatchedLoop | None:
        calls = self.calls()
        return calls.begin(loop) if calls else None

    def say_last_words(self) -> None:
        if self._calls:
            self._calls.line.say_last_words()

    def start_afresh(self) -> None:
        """A child connects at its first call: most never make one."""
        if self._calls:
            self._calls.line.forget_after_fork()
        self._connecting, self._has_tried, self._calls = threading.Lock(), False, None


def _hide_own_threads() -> None:
    """From 3.12 on, Python warns of a fork beside other threads."""
    if tuple(sys.version_info) >= (3, 12) and threading.active_count() == 1:
        warnings.filterwarnings("ignore", r"This process .* is multi-threaded", DeprecationWarning)
