"""Checks that LangGraph has the private parts that the hooks rely on, in their form, without running it."""

import inspect
import pkgutil
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

_LOOP = "langgraph.pregel._loop:"
_RUNNER = "langgraph.pregel._runner:"


class _Form(NamedTuple):
    """What a hook passes on, `self` included. An open one passes on any further argument too."""

    arguments: int
    is_open: bool = False
    is_async: bool = False


_FUNCTIONS = {
    f"{_LOOP}PregelLoop._first": _Form(1, is_open=True),
    f"{_LOOP}PregelLoop._put_checkpoint": _Form(2),
    f"{_LOOP}PregelLoop.put_writes": _Form(3, is_open=True),
    f"{_LOOP}PregelLoop.tick": _Form(1),
    f"{_LOOP}PregelLoop.after_tick": _Form(1),
    f"{_LOOP}PregelLoop.accept_push": _Form(2, is_open=True),
    f"{_LOOP}SyncPregelLoop.match_cached_writes": _Form(1),
    f"{_LOOP}SyncPregelLoop.__exit__": _Form(4),
    f"{_LOOP}AsyncPregelLoop.amatch_cached_writes": _Form(1, is_async=True),
    f"{_LOOP}AsyncPregelLoop.__aexit__": _Form(4, is_async=True),
    f"{_RUNNER}PregelRunner.tick": _Form(2, is_open=True),
    f"{_RUNNER}PregelRunner.atick": _Form(2, is_open=True),
    f"{_RUNNER}PregelRunner.commit": _Form(3),
    f"{_RUNNER}run_with_retry": _Form(1, is_open=True),
    f"{_RUNNER}arun_with_retry": _Form(1, is_open=True, is_async=True),
    "langgraph.pregel._retry:_should_retry_on": _Form(2),
    "langgraph.pregel._write:_assemble_writes": _Form(1),
    "langgraph.graph._branch:BranchSpec._finish": _Form(5),
    "langchain_core.runnables.retry:RunnableRetry._patch_config": _Form(3),
}

# The oldest supported version lacks these.
_RECENT_FUNCTIONS = {
    f"{_LOOP}SyncPregelLoop.schedule_error_handler": _Form(3),
    f"{_LOOP}AsyncPregelLoop.aschedule_error_handler": _Form(3, is_async=True),
    f"{_LOOP}PregelLoop._resume_error_handlers_if_applicable": _Form(1),
    f"{_LOOP}PregelLoop._reapply_writes_to_succeeded_nodes": _Form(2),
}

# Fields, which only an instance has, and calls without which a hook would never be reached.
_USED_BY_CLASS = {
    f"{_LOOP}SyncPregelLoop": "channels checkpoint checkpoint_id_saved checkpoint_metadata checkpoint_pending_writes "
    "checkpointer checkpointer_put_writes config durability is_nested managed nodes output_keys status step stop tasks "
    "_checkpointer_put_after_previous _migrate_checkpoint _first _put_checkpoint",
    f"{_RUNNER}PregelRunner": "put_writes commit run_with_retry arun_with_retry",
    "langgraph.pregel:Pregel": "tick atick after_tick match_cached_writes amatch_cached_writes",
}


def missing_parts(*, is_recent: bool) -> list[str]:
    functions = _FUNCTIONS | (_RECENT_FUNCTIONS if is_recent else {})
    missing = [_short(path) for path, form in functions.items() if not _has_form(_find(path), form)]
    for path, names in _USED_BY_CLASS.items():
        owner = _find(path)
        used = _names_used_by(owner) if isinstance(owner, type) else set()
        missing += [f"{name} in {_short(path)}" for name in names.split() if name not in used]
    return missing


def _short(path: str) -> str:
    return path.partition(":")[2]


@cache
def _find(path: str) -> Any:
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        return None


def _has_form(function: Any, form: _Form) -> bool:
    if not callable(function) or inspect.iscoroutinefunction(inspect.unwrap(function)) != form.is_async:
        return False
    count = len(inspect.signature(function).parameters)
    return count >= form.arguments if form.is_open else count == form.arguments


def _names_used_by(owner: type) -> set[str]:
    members = [member for cls in owner.__mro__ for member in vars(cls).values()]
    # A tracing library that starts with Python may have wrapped a method.
    functions = [inspect.unwrap(member) for member in members if inspect.isfunction(member)]
    return {name for function in functions for name in _names_in(function.__code__)}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
