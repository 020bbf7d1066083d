"""A graph that a node calls with a `configurable` of its own, which to LangGraph is a separate run.

It runs as it would anyway, and is recorded as a subgraph that cannot be run from its middle.
"""

from collections.abc import Sequence
from typing import Any

from langgraph.checkpoint.base.id import uuid6

from ..saver import OWN_THREAD, HostSaver
from ..shadows.saver_identity import label_of
from ..tasks import TaskRecord, current_task
from .lent_loop import LentLoop
from .watched_loop import WatchedLoop


def watch_of(loop: Any) -> WatchedLoop | None:
    saver = loop.checkpointer or loop.config["configurable"].get("__pregel_checkpointer")
    if isinstance(saver, HostSaver):
        return LentLoop(loop, saver)
    task = current_task.get()
    if task and task.is_under_way():
        with task.saver.link.shield():
            return SeparateLoop(loop, task)
    return None


class SeparateLoop(WatchedLoop):
    def __init__(self, loop: Any, outer: TaskRecord) -> None:
        super().__init__(loop, outer.saver, outer.namespace_for_separate_run())
        self._outer = outer
        # The host may have the checkpoint that it resumes from, and takes no id twice.
        self._aliases: dict[str, str] = {}

    def open(self) -> None:
        self._announce(self._outer.id, is_stateless=True)

    def take_over(self) -> None:
        if self._recorded_id is None:
            self._aliases[self._loop.checkpoint["id"]] = str(uuid6())
            self.record_checkpoint()
        self._note_untracked()

    def is_abandoned(self) -> bool:
        return not self._outer.is_under_way()

    def record_writes(self, task_id: str, writes: Sequence[tuple[str, Any]]) -> None:
        # Its questions go to the node that called it, not to the user.
        super().record_writes(task_id, [write for write in writes if write[0] != "__interrupt__"])

    def _checkpoint_id(self) -> str:
        own_id = super()._checkpoint_id()
        return self._aliases.get(own_id, own_id)

    def _metadata(self) -> Any:
        loop = self._loop
        has_thread = loop.checkpointer and not loop.is_nested
        label = has_thread and label_of(loop.checkpointer, loop.config["configurable"].get("thread_id"))
        return super()._metadata() | ({OWN_THREAD: label} if label else {})
