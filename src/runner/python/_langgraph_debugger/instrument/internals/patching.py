"""Puts a hook in place of a library's function."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ...user_code import is_runner_file

Hook = Callable[..., Any]


def replace(owner: object, name: str, hook: Hook) -> None:
    """The hook gets the original as its first argument. From Python 3.11 on, no traceback shows it."""
    original = getattr(owner, name)

    def hooked(*arguments: Any, **options: Any) -> Any:
        try:
            return hook(original, *arguments, **options)
        except Exception as error:
            _drop_outer_frames(error)
            raise

    async def ahooked(*arguments: Any, **options: Any) -> Any:
        try:
            return await hook(original, *arguments, **options)
        except Exception as error:
            _drop_outer_frames(error)
            raise

    setattr(owner, name, functools.wraps(original)(ahooked if inspect.iscoroutinefunction(hook) else hooked))


def _drop_outer_frames(error: Exception) -> None:
    entry = error.__traceback__
    while entry and is_runner_file(entry.tb_frame.f_code.co_filename):
        entry = entry.tb_next
    # Its class may be frozen.
    BaseException.with_traceback(error, entry)
