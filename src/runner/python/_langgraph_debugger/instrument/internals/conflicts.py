"""Finds the keys behind an `InvalidUpdateError`: those that got several values in one step, and can take one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from langgraph.channels.last_value import LastValue

from ...protocol import ConflictEvent, conflict_event

_OVERWRITE = "__overwrite__"


def conflicts_among(tasks: Iterable[Any], channels: Mapping[str, Any], namespace: str) -> Iterator[ConflictEvent]:
    writers: defaultdict[str, list[str]] = defaultdict(list)
    for task in tasks:
        for key, value in task.writes:
            if _takes_one(channels.get(key)) or _is_overwrite(value):
                writers[key].append(task.id)
    for key, task_ids in writers.items():
        if len(task_ids) > 1:
            has_reducer = not _takes_one(channels.get(key))
            yield conflict_event(namespace=namespace, key=key, taskIds=task_ids, hasReducer=has_reducer)


def _takes_one(channel: object) -> bool:
    return isinstance(channel, LastValue) or getattr(channel, "guard", False) is True


def _is_overwrite(value: object) -> bool:
    """By name, as the oldest supported version lacks the class."""
    return type(value).__name__ == "Overwrite" or (isinstance(value, dict) and _OVERWRITE in value)
