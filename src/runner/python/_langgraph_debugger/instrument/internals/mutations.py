"""Finds state that a step's nodes changed in place, and which of them did it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ...link.host_link import HostLink
from ...protocol import MAX_PROBED_TASKS
from ...values.snapshots import Snapshot


class MutationWatch:
    def __init__(self, link: HostLink, state: Mapping[str, Snapshot], tasks: Sequence[Any]) -> None:
        self._link = link
        self._state = state
        self._tasks = tasks
        self._is_probed = len(tasks) <= MAX_PROBED_TASKS and len({task.name for task in tasks}) > 1
        self._running: list[str] = []
        self._suspects: dict[str, list[str]] = {}

    @contextmanager
    def around(self, task_id: str) -> Iterator[None]:
        self._look([*self._running])
        self._running.append(task_id)
        try:
            yield
        finally:
            self._running.remove(task_id)
            self._look([task_id, *self._running])

    def changes(self) -> dict[str, list[str]]:
        """By key, the tasks that may have changed it, the likeliest first. To be asked before the reducers run."""
        everyone = [task.id for task in self._tasks]
        return {key: self._suspects.get(key) or everyone for key in self._state if self._has_changed(key)}

    def _look(self, candidates: list[str]) -> None:
        if self._is_probed and candidates:
            with self._link.shield():
                for key in self._state.keys() - self._suspects.keys():
                    if self._has_changed(key):
                        self._suspects.setdefault(key, candidates)

    def _has_changed(self, key: str) -> bool:
        values = [value for task in self._tasks for channel, value in task.writes.copy() if channel == key]
        written = {id(item) for value in values for item in (value if isinstance(value, list) else [value])}
        return self._link.snapshots.changed_in_place(self._state[key], written)
