"""Builds an error again from its record, so that a handler or a retry policy takes it as it did the real one."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from ..link.wire import JsonObject

_TELLING = ("code", "type", "status", "status_code")
# A longer text may hold anything.
_CODE = re.compile(r"[\w.-]{1,64}")


def telling_fields_of(error: BaseException) -> JsonObject | None:
    def is_code(value: object) -> bool:
        return value is None or type(value) is int or (type(value) is str and bool(_CODE.fullmatch(value)))

    return {name: value for name, value in vars(error).items() if name in _TELLING and is_code(value)} or None


def class_of(error: BaseException) -> str:
    return _full_name(type(error))


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def acted_error(message: str, name: str, error_class: str | None, status: int | None, fields: JsonObject) -> Exception:
    """The constructor is left out, since its arguments are not on record."""
    named = [kind for kind in _below(Exception) if kind.__name__ == name]
    # An application's main module has another name when it is loaded as a graph.
    likeliest = min(named, key=lambda kind: _full_name(kind) != error_class, default=Exception)
    try:
        error = _built(likeliest, message, name)
    except Exception:
        error = _built(Exception, message, name)
    return _with_details(error, message, status, fields)


def _below(kind: type[Exception]) -> Iterator[type[Exception]]:
    yield kind
    for subclass in type.__subclasses__(kind):
        if subclass.__module__ != __name__:
            yield from _below(subclass)


def _built(base: type[Exception], message: str, name: str) -> Exception:
    with suppress(Exception):
        error = base.__new__(base)
        error.args = (ast.literal_eval(message),) if base is KeyError else (message,)
        if base.__name__ == name and str(error) == message:
            return error
    # Its text comes from fields that it lacks.
    worded: Any = type(name, (base,), {"__str__": lambda _: message, "__module__": __name__})
    is_pydantics = hasattr(base, "from_exception_data")
    made: Exception = worded.from_exception_data(name, []) if is_pydantics else worded.__new__(worded, message)
    return made


def _with_details(error: Exception, message: str, status: int | None, fields: JsonObject) -> Exception:
    details: dict[str, object] = {} if type(error).__module__ == "builtins" else {"message": message}
    if status is not None:
        response = SimpleNamespace(status_code=status, headers={}, text=message)
        details |= {"status_code": status, "code": status, "response": response, "body": None}
    for field, value in (details | fields).items():
        with suppress(Exception):
            setattr(error, field, value)
    return error
