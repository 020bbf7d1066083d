"""Tells which of the user's savers hold the same threads, also from one process to the next."""

import itertools
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from ...user_code import is_user_file, stack_frames
from .scope import current_scope

_ATTRIBUTE = "_langgraph_debugger_identity"
_ordinals: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)


@dataclass(eq=False)
class Identity:
    # Without one, its threads last only as long as the saver does.
    name: str | None = None


_named = cache(Identity)


def note_new_saver(saver: Any) -> None:
    kind = type(saver).__name__
    if current_scope(may_guess=True) is None:
        identity = _named(f"{kind} {next(_ordinals[kind])}")
    elif isinstance(saver, InMemorySaver) or _is_sqlite_in_memory():
        identity = Identity()
    else:
        # A node that connects anew at each call means the same database.
        makers = (frame.f_code.co_name for frame in stack_frames() if is_user_file(frame.f_code.co_filename))
        identity = _named(f"{kind} in {next((name for name in makers if name != '__init__'), '')}")
    vars(saver)[_ATTRIBUTE] = identity


def identity_of(saver: Any) -> Identity:
    identity: Identity = vars(saver).setdefault(_ATTRIBUTE, Identity())
    return identity


def label_of(saver: Any, thread_id: object) -> str | None:
    """What the host's checkpoints of that thread are marked with."""
    name = identity_of(saver).name
    return name and f"{name}/{thread_id}"


def _is_sqlite_in_memory() -> bool:
    """The official savers call their base class before they keep the connection, so it is only on the stack."""
    for frame in itertools.islice(stack_frames(), 8):
        if frame.f_code.co_name == "from_conn_string" and frame.f_locals.get("conn_string") == ":memory:":
            return True
        if frame.f_code.co_name == "__init__" and isinstance(conn := frame.f_locals.get("conn"), sqlite3.Connection):
            with suppress(sqlite3.Error):
                return not conn.execute("PRAGMA database_list").fetchone()[2]
    return False
