"""Puts a hook in place of a library's function."""

import functools
from collections.abc import Callable
from typing import Any

Hook = Callable[..., Any]


def replace(owner: object, name: str, hook: Hook) -> None:
    """The hook gets the original as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def hooked(*arguments: Any, **options: Any) -> Any:
        return hook(original, *arguments, **options)

    setattr(owner, name, hooked)
