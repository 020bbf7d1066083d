"""One audit hook for all observers. Python calls a hook for every `id()` too, and none can be removed."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

Observer = Callable[[str, tuple[Any, ...]], None]

_observers: dict[str, list[Observer]] = {}


def observe(events: Iterable[str], observer: Observer) -> None:
    if not _observers:
        sys.addaudithook(_hook)
    for event in events:
        _observers.setdefault(event, []).append(observer)


def _hook(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _observers:
        for observer in _observers[event]:
            observer(event, arguments)
