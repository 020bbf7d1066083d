"""Sets a context variable around a block that may be in a coroutine."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        # The garbage collector ends a coroutine in any context.
        with suppress(ValueError):
            variable.reset(token)
