"""Hooks LangGraph's loop, where the pending tasks are known, no timeout runs yet, and every subgraph passes.

A loop that does not belong to a run, such as that of a background thread's own `invoke`, is left alone.
The runner's own work is behind the link's shield, and LangGraph's never is.
"""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import MethodType
from typing import Any

from langgraph.errors import GraphInterrupt, InvalidUpdateError
from langgraph.pregel import _loop, _runner

from ..tasks import CountedAttempts, TaskRecord
from .output_hooks import install_output_hooks
from .patching import Hook, replace
from .watched_loop import WatchedLoop, record_of

_WATCH = "_langgraph_debugger"

WatchFinder = Callable[[Any], WatchedLoop | None]


def _on_watched(owner: type, name: str, hook: Hook) -> None:
    """For a method of a loop. The hook gets the watch, and the original as a bound method."""

    original = getattr(owner, name)

    @functools.wraps(original)
    def hooked(loop: Any, *arguments: Any, **options: Any) -> Any:
        watch = vars(loop).get(_WATCH)
        if watch is None:
            return original(loop, *arguments, **options)
        if watch.link.has_let_go:
            watch.let_go()
            return original(loop, *arguments, **options)
        return hook(watch, MethodType(original, loop), *arguments, **options)

    setattr(owner, name, hooked)


def install_hooks(watch_of: WatchFinder) -> None:
    install_output_hooks()
    replace(_loop.PregelLoop, "_first", functools.partial(_first, watch_of))
    _on_watched(_loop.PregelLoop, "_put_checkpoint", _put_checkpoint)
    _on_watched(_loop.PregelLoop, "put_writes", _put_writes)
    _on_watched(_loop.PregelLoop, "tick", _tick)
    # The loop's first call after a tick that can wait, in the async loop too.
    _on_watched(_loop.SyncPregelLoop, "match_cached_writes", _match_cached_writes)
    _on_watched(_loop.AsyncPregelLoop, "amatch_cached_writes", _amatch_cached_writes)
    _on_watched(_loop.PregelLoop, "accept_push", _accept_push)
    _on_watched(_loop.PregelLoop, "after_tick", _after_tick)
    _on_watched(_loop.SyncPregelLoop, "__exit__", _exit)
    _on_watched(_loop.AsyncPregelLoop, "__aexit__", _aexit)
    replace(_runner.PregelRunner, "tick", _run_step)
    replace(_runner.PregelRunner, "atick", _run_step)
    replace(_runner.PregelRunner, "commit", _commit)
    replace(_runner, "run_with_retry", _run_task)
    replace(_runner, "arun_with_retry", _arun_task)
    # Error handlers, like a node's own timeout, came after 1.1.
    if hasattr(_loop.PregelLoop, "schedule_error_handler"):
        _on_watched(_loop.SyncPregelLoop, "schedule_error_handler", _schedule_error_handler)
        _on_watched(_loop.AsyncPregelLoop, "aschedule_error_handler", _aschedule_error_handler)
    if hasattr(_loop.PregelLoop, "_resume_error_handlers_if_applicable"):
        _on_watched(_loop.PregelLoop, "_resume_error_handlers_if_applicable", _resume_error_handlers)


def _first(watch_of: WatchFinder, original: Hook, loop: Any, **options: Any) -> Any:
    watch = vars(loop)[_WATCH] = watch_of(loop)
    if watch is None:
        return original(loop, **options)
    with watch.link.shield():
        watch.open()
    try:
        updated_channels = original(loop, **options)
    except BaseException as error:
        with watch.link.shield():
            watch.fail_to_start(error)
        raise
    with watch.link.shield():
        watch.take_over()
    return updated_channels


def _put_checkpoint(watch: WatchedLoop, original: Hook, metadata: Any) -> None:
    original(metadata)
    with watch.link.shield():
        watch.record_checkpoint()


def _put_writes(watch: WatchedLoop, original: Hook, task_id: str, writes: Any, **options: Any) -> None:
    # First, as it gives the messages of a delta channel their ids.
    original(task_id, writes, **options)
    with watch.link.shield():
        watch.record_writes(task_id, writes)


def _tick(watch: WatchedLoop, original: Hook) -> bool:
    try:
        goes_on = original()
    except GraphInterrupt:
        raise
    except Exception as error:
        if error is getattr(original.__self__, "_put_checkpoint_error", None):  # type: ignore[attr-defined]
            raise
        # A node's input did not pass its schema. The gate comes first, so that the step shows as pending.
        watch.expect_gate(error)
        return True
    if goes_on:
        watch.expect_gate()
    return bool(goes_on)


def _match_cached_writes(watch: WatchedLoop, original: Hook) -> Any:
    with watch.link.shield():
        if gate := watch.due_gate():
            watch.pass_gate(watch.ask(gate))
    if watch.input_error:
        raise watch.input_error
    return _with_cache_hits(watch, original())


async def _amatch_cached_writes(watch: WatchedLoop, original: Hook) -> Any:
    with watch.link.shield():
        if gate := watch.due_gate():
            watch.pass_gate(await watch.aask(gate))
    if watch.input_error:
        raise watch.input_error
    return _with_cache_hits(watch, await original())


def _with_cache_hits(watch: WatchedLoop, tasks: Any) -> Any:
    if tasks:
        with watch.link.shield():
            watch.record_cache_hits(tasks)
    return tasks


def _accept_push(watch: WatchedLoop, original: Hook, caller: Any, *arguments: Any) -> Any:
    task = original(caller, *arguments)
    with watch.link.shield():
        watch.announce_call(task, caller.id)
    return task


def _schedule_error_handler(watch: WatchedLoop, original: Hook, failed: Any, error: BaseException) -> Any:
    task = original(failed, error)
    with watch.link.shield():
        watch.announce_handler(task, failed.id, error)
    return task


async def _aschedule_error_handler(watch: WatchedLoop, original: Hook, failed: Any, error: BaseException) -> Any:
    task = await original(failed, error)
    with watch.link.shield():
        watch.announce_handler(task, failed.id, error)
    return task


def _resume_error_handlers(watch: WatchedLoop, original: Hook) -> None:
    announce = None
    with watch.link.shield():
        announce = watch.resume_handlers()
    original()
    if announce:
        with watch.link.shield():
            announce()


def _after_tick(watch: WatchedLoop, original: Hook) -> None:
    with watch.link.shield():
        watch.end_step()
        watch.vouch()
    try:
        original()
    except InvalidUpdateError:
        with watch.link.shield():
            watch.report_conflicts()
        raise


def _exit(watch: WatchedLoop, original: Hook, *failure: Any) -> Any:
    try:
        with watch.link.shield():
            if gate := watch.last_gate():
                watch.ask(gate)
    finally:
        with _closing(watch, failure[1]):
            is_suppressed = original(*failure)
    return is_suppressed


async def _aexit(watch: WatchedLoop, original: Hook, *failure: Any) -> Any:
    try:
        with watch.link.shield():
            if gate := watch.last_gate():
                await watch.aask(gate)
    finally:
        with _closing(watch, failure[1]):
            is_suppressed = await original(*failure)
    return is_suppressed


@contextmanager
def _closing(watch: WatchedLoop, error: BaseException | None) -> Iterator[None]:
    try:
        yield
    except Exception as late:
        # A save in the background has failed.
        error = late
        raise
    finally:
        with watch.link.shield():
            watch.close(error)
        watch.let_go()


def _watch_of_runner(runner: Any) -> WatchedLoop | None:
    watch: WatchedLoop | None = vars(runner.put_writes().__self__).get(_WATCH)
    return watch


def _run_step(original: Hook, runner: Any, tasks: Any, **options: Any) -> Any:
    watch = _watch_of_runner(runner)
    if watch and watch.is_untimed:
        options["timeout"] = None
    return original(runner, tasks, **options)


def _commit(original: Hook, runner: Any, task: Any, error: BaseException | None) -> None:
    record = record_of(task)
    answers = (
        task.config["configurable"]["__pregel_scratchpad"].resume if record and not record.saver.link.observes else None
    )
    # 0.6 does not save an answer that came by id, and so would ask again after the next question or a rewind.
    if answers and all(channel != "__resume__" for channel, _ in task.writes):
        if not error and not task.writes:
            task.writes.append(("__no_writes__", None))
        task.writes.append(("__resume__", answers))
    # A router reads the state with its own node's writes, which may conflict among themselves.
    if isinstance(error, InvalidUpdateError) and (watch := _watch_of_runner(runner)):
        with watch.link.shield():
            watch.report_conflicts([task])
    original(runner, task, error)
    if record:
        with record.saver.link.shield():
            record.finish(error)


def _counted(task: Any, record: TaskRecord) -> Any:
    lifted = {"timeout": None} if record.is_untimed and hasattr(task, "timeout") else {}
    return dataclasses.replace(task, proc=CountedAttempts(task.proc, record), **lifted)


def _run_task(original: Hook, task: Any, *arguments: Any, **options: Any) -> Any:
    if (record := record_of(task)) is None:
        return original(task, *arguments, **options)
    with record.saver.link.shield():
        record.pass_gate()
    with record.running():
        return original(_counted(task, record), *arguments, **options)


async def _arun_task(original: Hook, task: Any, *arguments: Any, **options: Any) -> Any:
    if (record := record_of(task)) is None:
        return await original(task, *arguments, **options)
    with record.saver.link.shield():
        await record.apass_gate()
    with record.running():
        return await original(_counted(task, record), *arguments, **options)
