"""Hooks the places that a task's return value, its routers' answers and its retried errors pass through."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableWithFallbacks
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _retry, _write

from ...protocol import fell_back_event
from ..tasks import current_task
from .patching import Hook, replace


def install_output_hooks() -> None:
    replace(_write, "_assemble_writes", _assemble_writes)
    replace(BranchSpec, "_finish", _finish)
    replace(_retry, "_should_retry_on", _should_retry_on)
    _hook_fallbacks()


def _assemble_writes(original: Hook, writes: Any) -> Any:
    if (record := current_task.get()) and record.output:
        # The user's objects may raise, and it is for LangGraph to meet that.
        with suppress(Exception):
            record.output.note_writes(writes)
    return original(writes)


def _finish(original: Hook, router: Any, writer: Any, given: Any, answer: Any, config: Any) -> Any:
    if (record := current_task.get()) and record.output:
        with suppress(Exception):
            record.output.note_answers(router, answer)
    return original(router, writer, given, answer, config)


def _should_retry_on(original: Hook, policy: Any, error: Exception) -> Any:
    if record := current_task.get():
        record.attempt_error = error
    return original(policy, error)


def _hook_fallbacks() -> None:
    """The runnable that `with_fallbacks` goes on to need not be a call that would show."""
    original = vars(RunnableWithFallbacks)["runnables"].fget

    def runnables(self: Any) -> Iterator[Any]:
        for at, runnable in enumerate(original(self)):
            if at and (record := current_task.get()):
                record.saver.link.report(fell_back_event(taskId=record.id))
            yield runnable

    RunnableWithFallbacks.runnables = property(runnables)  # type: ignore[assignment, method-assign]
