"""Finds the interrupts in a stream's chunk, whatever its mode and version."""

from collections.abc import Iterator, Mapping
from typing import Any

from langgraph.types import Interrupt

_LISTS = ("__interrupt__", "interrupts")
_ENVELOPES = ("data", "payload", "tasks")
_DEEPEST = 6


def has_interrupt(chunk: object) -> bool:
    return next(_interrupts_in(chunk, 0), None) is not None


def rename_interrupts(chunk: object, ids: Mapping[str, str]) -> None:
    for interrupt in _interrupts_in(chunk, 0):
        if isinstance(interrupt, dict):
            interrupt["id"] = ids.get(interrupt["id"], interrupt["id"])
        else:
            object.__setattr__(interrupt, "id", ids.get(interrupt.id, interrupt.id))


def _interrupts_in(part: object, depth: int) -> Iterator[Any]:
    """The modes `tasks`, `checkpoints` and `debug` have them as dicts."""
    if depth > _DEEPEST:
        return
    if isinstance(part, tuple | list):
        for item in part:
            yield from _interrupts_in(item, depth + 1)
    elif isinstance(part, dict):
        for listed in map(part.get, _LISTS):
            yield from filter(_is_interrupt, listed if isinstance(listed, tuple | list) else ())
        for inner in map(part.get, _ENVELOPES):
            yield from _interrupts_in(inner, depth + 1)


def _is_interrupt(item: object) -> bool:
    return isinstance(item, Interrupt) or (
        isinstance(item, dict) and "value" in item and isinstance(item.get("id"), str)
    )
