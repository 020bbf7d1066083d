"""A loop of an application's own call. It keeps its checkpointer, and is recorded from its channels."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from langgraph.checkpoint.base.id import uuid6
from langgraph.errors import ErrorCode, GraphRecursionError, create_error_message

from ..errors import describe_error
from ..instrument.internals.watched_loop import WatchedLoop
from ..instrument.saver import HostSaver
from ..protocol import GateResult, GraphError, TaskFinishedStatus, graph_error, task_finished_event
from ..user_code import is_runner_file

# The step of the empty checkpoint that a loop makes up when it has found none.
_BEFORE_ANY_STEP = -2

CANCELLED = graph_error(name="CancelledError", message="The application has cancelled the call.")


def loaded_id_of(loop: Any) -> str | None:
    """To be asked before the loop has taken its input."""
    return None if loop.checkpoint_metadata.get("step") == _BEFORE_ANY_STEP else str(loop.checkpoint["id"])


class ObservedLoop(WatchedLoop):
    def __init__(self, loop: Any, saver: HostSaver) -> None:
        super().__init__(loop, saver, loop.config["configurable"].get("checkpoint_ns") or "")
        self._loaded_id = loaded_id_of(loop)
        # For the loaded checkpoint, if the loop goes on with it. The host may have that one, and takes no id twice.
        self._alias: str | None = None
        self._owes_finished_tasks = False

    def open(self) -> None:
        self._note_untracked()
        self._announce(
            self._loop.config["configurable"].get("__pregel_task_id"),
            is_stateless=bool(self._namespace) and self._loop._migrate_checkpoint.__self__.checkpointer is False,
            loaded_id=self._loaded_id,
        )

    def take_over(self) -> None:
        if self._recorded_id is None:
            self._alias = str(uuid6())
            self._owes_finished_tasks = True
            self.record_checkpoint()

    def record_writes(self, task_id: str, writes: Sequence[tuple[str, Any]]) -> None:
        # Those that come with the input belong to no checkpoint of this call.
        if self._recorded_id is not None:
            super().record_writes(task_id, writes)

    def pass_gate(self, answer: GateResult) -> None:
        if self._owes_finished_tasks:
            self._owes_finished_tasks = False
            self._report_finished_tasks()
        super().pass_gate(answer)

    def close(self, error: BaseException | None) -> None:
        super().close(error)
        if error is not None:
            _drop_our_frames(error, set())

    def _report_finished_tasks(self) -> None:
        stored: defaultdict[str, list[tuple[str, Any]]] = defaultdict(list)
        for task_id, channel, value in self._loop.checkpoint_pending_writes:
            stored[task_id].append((channel, value))
        for task in self._listed(self._loop.tasks.values()):
            if task.writes:
                self.record_writes(task.id, stored[task.id] or task.writes)
                has_failed = any(channel == "__error__" for channel, _ in task.writes)
                status: TaskFinishedStatus = "handled" if has_failed else "done"
                self.link.report(task_finished_event(taskId=task.id, status=status, durationMs=0, attempts=0))

    def _stands_for(self) -> str | None:
        return self._loaded_id if self._alias and self._loop.checkpoint["id"] == self._loaded_id else None

    def _checkpoint_id(self) -> str:
        return self._alias if self._alias and self._stands_for() else super()._checkpoint_id()


class RootLoop(ObservedLoop):
    def __init__(self, loop: Any, saver: HostSaver, on_end: Callable[[GraphError | None], None]) -> None:
        super().__init__(loop, saver)
        self._on_end = on_end

    def fail_to_start(self, error: BaseException) -> None:
        self.close(error)

    def close(self, error: BaseException | None) -> None:
        super().close(error)
        if isinstance(error, asyncio.CancelledError):
            self._on_end(CANCELLED)
        elif isinstance(error, KeyboardInterrupt | SystemExit):
            self._on_end(describe_error(error))
        elif error is None and self._loop.status == "out_of_steps":
            self._on_end(describe_error(_recursion_error(self._loop.config["recursion_limit"])))
        else:
            self._on_end(self._failure(error))


def _recursion_error(limit: int) -> GraphRecursionError:
    """As LangGraph raises it to the caller, once it has left the loop."""
    message = (
        f"Recursion limit of {limit} reached without hitting a stop condition. "
        "You can increase the limit by setting the `recursion_limit` config key."
    )
    return GraphRecursionError(create_error_message(message=message, error_code=ErrorCode.GRAPH_RECURSION_LIMIT))


def _drop_our_frames(error: BaseException, seen: set[int]) -> None:
    """So that the application prints the traceback of a plain run."""
    seen.add(id(error))
    entry = error.__traceback__
    while entry and (inner := entry.tb_next):
        if is_runner_file(inner.tb_frame.f_code.co_filename):
            entry.tb_next = inner.tb_next
        else:
            entry = inner
    for cause in (error.__cause__, error.__context__):
        if cause is not None and id(cause) not in seen:
            _drop_our_frames(cause, seen)
