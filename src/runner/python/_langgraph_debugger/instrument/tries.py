"""Follows the tries of `with_retry` and `with_fallbacks`. The next one need not make the same calls, or any."""

from contextvars import ContextVar

from ..protocol import try_event
from .tasks import current_task

_entered: ContextVar[tuple[str, ...]] = ContextVar("langgraph_debugger_series", default=())


def begin_try(series: str) -> None:
    if record := current_task.get():
        _entered.set((*(other for other in _entered.get() if other != series), series))
        record.saver.link.report(try_event(taskId=record.id, series=series))


def leave_series(series: str) -> None:
    _entered.set(tuple(other for other in _entered.get() if other != series))


def series_around() -> list[str] | None:
    """Those whose tries the calling code is in. A thread that a node has started itself cannot tell."""
    return [*_entered.get()] if current_task.get() else None
