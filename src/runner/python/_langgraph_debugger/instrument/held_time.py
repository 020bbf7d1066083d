"""Puts off the `asyncio.timeout` and `asyncio.wait_for` of a task by as long as calls inside it have been held."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from .internals.patching import Hook, replace
from .tasks import TaskRecord, current_task


class _HeldTime:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls = 0
        self._since = self._total = 0.0

    def seconds(self) -> float:
        with self._lock:
            return self._total + (time.monotonic() - self._since if self._calls else 0)

    @contextmanager
    def counting(self) -> Iterator[None]:
        with self._lock:
            if self._calls == 0:
                self._since = time.monotonic()
            self._calls += 1
        try:
            yield
        finally:
            with self._lock:
                self._calls -= 1
                if self._calls == 0:
                    self._total += time.monotonic() - self._since


_held: WeakKeyDictionary[TaskRecord, _HeldTime] = WeakKeyDictionary()
# By a `Timeout`, or the future that `wait_for` waits on: how long its task had been held when it was set.
_held_before: WeakKeyDictionary[object, float] = WeakKeyDictionary()


@contextmanager
def holding() -> Iterator[None]:
    with ExitStack() as stack:
        task = current_task.get()
        while task:
            stack.enter_context(_held.setdefault(task, _HeldTime()).counting())
            task = task.outer
        yield


def install_timeout_hooks() -> None:
    if sys.version_info >= (3, 11) and hasattr(asyncio.Timeout, "_on_timeout"):
        replace(asyncio.Timeout, "_on_timeout", _on_timeout)
        replace(asyncio.Timeout, "reschedule", _reschedule)
    # From Python 3.12 on, `wait_for` is a `timeout`.
    if sys.version_info < (3, 12):
        replace(asyncio.tasks, "_release_waiter", _release_waiter)
        replace(asyncio.BaseEventLoop, "call_later", _call_later)


def _held_seconds() -> float:
    task = current_task.get()
    return _held[task].seconds() if task and task in _held else 0


def _reschedule(original: Hook, timeout: object, when: float | None) -> None:
    _held_before[timeout] = _held_seconds()
    original(timeout, when)


def _call_later(original: Hook, loop: object, delay: float, callback: object, *arguments: Any, **options: Any) -> Any:
    if callback is vars(asyncio.tasks)["_release_waiter"]:
        _held_before[arguments[0]] = _held_seconds()
    return original(loop, delay, callback, *arguments, **options)


def _on_timeout(original: Hook, timeout: Any) -> None:
    _expire(
        lambda: original(timeout),
        lambda timer: setattr(timeout, "_timeout_handler", timer),
        _held_before.get(timeout, 0),
    )


def _release_waiter(original: Hook, waiter: object, *done: object) -> None:
    """It is also called when the work is done. Calling it after that does nothing."""
    if done:
        original(waiter, *done)
    else:
        _expire(lambda: original(waiter), lambda _: None, _held_before.get(waiter, 0))


def _expire(fire: Callable[[], object], keep: Callable[[asyncio.TimerHandle], None], granted: float) -> None:
    """A timer's callback has the context of the code that set it."""
    held = _held_seconds()
    if held > granted:
        keep(asyncio.get_running_loop().call_later(held - granted, _expire, fire, keep, held))
    else:
        fire()
