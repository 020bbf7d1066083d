"""Builds an error again from its record, so that a handler or a retry policy takes it as it did the real one."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace

from ..user_code import is_user_module


def acted_error(message: str, name: str, status: int | None) -> Exception:
    """The constructor is left out, since its arguments are not on record."""
    named = [kind for kind in _below(Exception) if kind.__name__ == name]
    likeliest = min(named, key=_distance, default=Exception)
    for base in (likeliest, Exception):
        with suppress(Exception):
            return _built(base, message, name, status)
    raise AssertionError("Exception takes any message.")


def _below(kind: type[Exception]) -> Iterator[type[Exception]]:
    yield kind
    for subclass in type.__subclasses__(kind):
        if subclass.__module__ != __name__:
            yield from _below(subclass)


def _distance(kind: type) -> int:
    """Libraries have many classes of one name, such as `TimeoutError`."""
    return 0 if is_user_module(sys.modules.get(kind.__module__)) else 1 if kind.__module__ == "builtins" else 2


def _built(base: type[Exception], message: str, name: str, status: int | None) -> Exception:
    error = base.__new__(base)
    error.args = (ast.literal_eval(message),) if base is KeyError else (message,)
    with suppress(Exception):
        if base.__name__ == name and str(error) == message:
            return _with_details(error, message, status)
    # Its text comes from fields that it lacks.
    worded: type[Exception] = type(name, (base,), {"__str__": lambda _: message, "__module__": __name__})
    return _with_details(worded.__new__(worded, message), message, status)


def _with_details(error: Exception, message: str, status: int | None) -> Exception:
    details: dict[str, object] = {} if type(error).__module__ == "builtins" else {"message": message}
    if status is not None:
        response = SimpleNamespace(status_code=status, headers={}, text=message)
        details |= {"status_code": status, "code": status, "response": response, "body": None}
    for field, value in details.items():
        with suppress(AttributeError):
            setattr(error, field, value)
    return error
