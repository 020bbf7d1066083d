"""Tries new values on the serialiser of the graph's own checkpointer, which a debugged run never writes to."""

import dataclasses
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.types import Send
from pydantic import BaseModel

from ..errors import summary_of
from ..protocol import MAX_VALUE_DEPTH, RunnerEvent, refusal_event
from .snapshots import Snapshot

_SENDS = "__pregel_tasks"


class Refusals:
    def __init__(self, checkpointer: object, report: Callable[[RunnerEvent], None]) -> None:
        self._serde = checkpointer.serde if isinstance(checkpointer, BaseCheckpointSaver) else None
        self._report = report
        # The hashes of values, and of the groups and items of lists.
        self._accepted: set[str] = set()
        self._reported: set[tuple[str, str, bool]] = set()

    def check_checkpoint(self, namespace: str, snapshots: dict[str, Snapshot]) -> None:
        for channel, snapshot in snapshots.items():
            # Each `Send` was tried as its task's write.
            if channel != _SENDS:
                self._check(namespace, None, channel, self._new_parts(snapshot))

    def check_write(
        self, namespace: str, task_id: str, channel: str, snapshot: Snapshot, untracked: Collection[str]
    ) -> None:
        parts, send = self._new_parts(snapshot), snapshot.value
        # LangGraph saves a `Send` without its untracked keys.
        if isinstance(send, Send) and isinstance(send.arg, dict):
            parts = iter([([], Send(send.node, {key: send.arg[key] for key in send.arg if key not in untracked}))])
        self._check(namespace, task_id, channel, parts)

    def _new_parts(self, snapshot: Snapshot) -> Iterator[tuple[list[str | int], object]]:
        """Each with its path. One counts as accepted once the next is asked for."""
        if snapshot.hash in self._accepted:
            return
        start = 0
        for group in snapshot.groups:
            for at, blob in enumerate(() if group.hash in self._accepted else group.blobs, start):
                if blob.hash not in self._accepted:
                    yield [] if blob.value is snapshot.value else [at], blob.value
                    self._accepted.add(blob.hash)
            self._accepted.add(group.hash or "")
            start += len(group.blobs)
        self._accepted.add(snapshot.hash)

    def _check(
        self, namespace: str, task_id: str | None, channel: str, parts: Iterable[tuple[list[str | int], object]]
    ) -> None:
        subject = namespace, channel, task_id is None
        if self._serde is None or subject in self._reported:
            return
        for path, value in parts:
            if reason := self._objection(value):
                below, culprit = self._innermost(value)
                self._reported.add(subject)
                refusal = refusal_event(
                    namespace=namespace,
                    taskId=task_id,
                    channel=channel,
                    path=path + below,
                    type=type(culprit).__name__,
                    reason=reason,
                )
                self._report(refusal)
                return

    def _objection(self, value: object) -> str | None:
        try:
            if self._serde:
                self._serde.dumps_typed(value)
        except Exception as error:
            return summary_of(error)
        return None

    def _innermost(self, value: object) -> tuple[list[str | int], object]:
        path: list[str | int] = []
        around = {id(value)}
        while len(path) < MAX_VALUE_DEPTH:
            refused = (item for item in _members(value) if id(item[1]) not in around and self._objection(item[1]))
            if (found := next(refused, None)) is None:
                break
            key, value = found
            path.append(key if isinstance(key, int) else str(key))
            around.add(id(value))
        return path, value


def _members(value: object) -> Iterable[tuple[object, object]]:
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return zip(value._fields, value, strict=True)
    if isinstance(value, list | tuple | set | frozenset | deque):
        return enumerate(value)
    if isinstance(value, BaseModel):
        return value
    if isinstance(value, Send):
        return [("args", value.arg)]
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    return [(field.name, getattr(value, field.name, None)) for field in fields]
