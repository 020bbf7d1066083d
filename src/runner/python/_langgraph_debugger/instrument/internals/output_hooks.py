"""Hooks the places that a task's return value, its routers' answers and its retried errors pass through."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import uuid4

from langchain_core.runnables import RunnableWithFallbacks
from langchain_core.runnables.retry import RunnableRetry
from langgraph.graph._branch import BranchSpec
from langgraph.pregel import _retry, _write

from ..tasks import current_task
from ..tries import begin_try, leave_series
from .patching import Hook, replace


def install_output_hooks() -> None:
    replace(_write, "_assemble_writes", _assemble_writes)
    replace(BranchSpec, "_finish", _finish)
    replace(_retry, "_should_retry_on", _should_retry_on)
    _hook_fallbacks()
    _hook_retries()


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
    original = vars(RunnableWithFallbacks)["runnables"].fget

    def runnables(self: Any) -> Iterator[Any]:
        series = str(uuid4())
        try:
            for runnable in original(self):
                begin_try(series)
                yield runnable
        finally:
            leave_series(series)

    RunnableWithFallbacks.runnables = property(runnables)  # type: ignore[assignment, method-assign]


def _hook_retries() -> None:
    original = RunnableRetry._patch_config

    def patch_config(config: Any, run_manager: Any, retry_state: Any) -> Any:
        begin_try(str(run_manager.run_id))
        return original(config, run_manager, retry_state)

    RunnableRetry._patch_config = staticmethod(patch_config)  # type: ignore[method-assign]
