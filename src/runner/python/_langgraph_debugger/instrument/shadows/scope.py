"""Diverts the methods of savers and stores, on their classes, since a node may reach one by any way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from ...protocol import UNGATED_CALL
from ..internals.patching import Hook, replace

_OUR_PACKAGE = __name__.partition(".")[0]
_MARK = "_langgraph_debugger_diverted"


@dataclass(eq=False)
class Scope:
    """Where writes go. What it lacks is read from `outer`, and in the end from the user's own object."""

    outer: "Scope | None" = None
    savers: "WeakKeyDictionary[object, Any]" = field(default_factory=WeakKeyDictionary)
    # By the store's `id`. A run has none: it writes to the user's store, as a plain one does.
    stores: dict[int, Any] | None = None
    # Of a replay, a `RecordedStore`.
    recorded_store: Any = None
    # Gives the newest checkpoint that the host has of a subgraph's own thread, by its label.
    recall: Callable[[str], Any] = lambda _label: None
    # For a checkpointer and a thread's id: the host's saver, if a plain run would have the debugged thread there.
    debugged: Callable[[Any, object], Any] = lambda _saver, _thread_id: None


_current: ContextVar[Scope | None] = ContextVar("langgraph_debugger_scope")
_under_way: list[Scope | None] = []
_shares_process = False


def share_process() -> None:
    """With an application, whose own code has no scope either."""
    global _shares_process
    _shares_process = True


def current_scope(*, may_guess: bool) -> Scope | None:
    """A thread that a node has started has no context, and is guessed to belong to the newest call."""
    return _current.get(next(reversed(_under_way.copy()), None) if may_guess and not _shares_process else None)


def refuse_in_replay() -> None:
    """For a call that no task has, as in a thread that was given no config."""
    if (scope := current_scope(may_guess=True)) and scope.recorded_store:
        raise RuntimeError(UNGATED_CALL)


@contextmanager
def within(scope: Scope | None) -> Iterator[None]:
    token = _current.set(scope)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def calling_within(scope: Scope | None) -> Iterator[None]:
    _under_way.append(scope)
    try:
        with within(scope):
            yield
    finally:
        _under_way.remove(scope)


def divert(base: type, names: Iterable[str], stand_in_for: Callable[[Any], object | None]) -> None:
    """For the class and all below it. A call goes to the same method of the stand-in, where there is one."""

    def hook_for(name: str) -> Hook:
        def hook(original: Hook, real: Any, *arguments: Any, **options: Any) -> Any:
            stand_in = None if type(real).__module__.startswith(_OUR_PACKAGE) else stand_in_for(real)
            if stand_in is None:
                return original(real, *arguments, **options)
            return getattr(stand_in, name)(*arguments, **options)

        return hook

    for name in names:
        if hasattr(base, name) and not hasattr(getattr(base, name), _MARK):
            replace(base, name, hook_for(name))
            setattr(getattr(base, name), _MARK, True)
    for subclass in base.__subclasses__():
        divert(subclass, names, stand_in_for)
