"""Writes recorded values as Python expressions: those that a node is given, and those that it should return."""

import dataclasses
import math
from collections import defaultdict, deque
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from zoneinfo import ZoneInfo

from langchain_core.messages import BaseMessage
from pydantic import BaseModel

from ...link.wire import JsonObject
from ...values.reader import Reader
from ...values.references import Unrestored, is_plain_class, slots_of
from ...values.scalars import write_scalar
from .array_literals import array_literal, cell_literal, is_array, plain_cells
from .code import Brackets, Code, around, call, listed, one_line, quoted
from .imports import Imports


class RecordReader(Reader):
    """Gives no live object back, as one may hold a key."""

    def _opaque(self, description: object, meta: JsonObject) -> object:
        raise LookupError(meta)


class Given:
    """A subclass changes how some kinds of value are written, at any depth."""

    def __init__(self, imports: Imports, unrecorded: str = "None") -> None:
        self._imports = imports
        self._unrecorded = unrecorded

    def of(self, value: Any) -> Code:
        cls = type(value)
        if cls is str:
            return quoted(value)
        if cls is float and not math.isfinite(value):
            return f'float("{value}")'
        if value is None or cls in (bool, int, float, bytes, bytearray):
            return repr(value)
        if cls is list:
            return listed([*map(self.of, value)])
        if cls is tuple:
            return around("(", self.of(value[0]), ",)") if len(value) == 1 else call("", *map(self.of, value))
        if cls is dict:
            return self._mapping(value)
        if cls is Unrestored:
            return self._unrecorded
        if is_array(value):
            return self._array(value)
        if cell := cell_literal(value, self._imports, self.of):
            return cell
        return self._message(value) if isinstance(value, BaseMessage) else self._instance(value)

    def _array(self, value: object) -> Code:
        return array_literal(value, self._imports, self.of)

    def _mapping(self, value: Mapping[Any, object]) -> Code:
        return Brackets("{", [around(f"{one_line(self.of(key))}: ", self.of(item)) for key, item in value.items()], "}")

    def _keywords(self, function: str, fields: Mapping[str, object]) -> Code:
        return call(function, keywords={name: self.of(field) for name, field in fields.items()})

    def _message(self, message: BaseMessage) -> Code:
        cls = type(message)
        is_standard = cls.__module__.startswith("langchain_core.messages")
        name = (
            self._imports.use("langchain_core.messages", cls.__name__) if is_standard else self._imports.use_class(cls)
        )
        filled = {
            key: field for key, field in message if key == "content" or (key != "type" and field not in (None, [], {}))
        }
        return self._keywords(name, filled) if name else self._unrecorded

    def _instance(self, value: Any) -> Code:
        if (fields := fields_of(value)) is not None:
            return self._with_fields(value, fields)
        name = self._imports.use_class(Path if isinstance(value, Path) else type(value))
        if name is None:
            return self._unrecorded
        if isinstance(value, Enum):
            return call(name, self.of(value.value))
        if isinstance(value, timedelta):
            return self._keywords(
                name, {"days": value.days, "seconds": value.seconds, "microseconds": value.microseconds}
            )
        if isinstance(value, date | time):
            moment = f"{name}.fromisoformat({quoted(value.isoformat())})"
            if isinstance(value, datetime) and isinstance(value.tzinfo, ZoneInfo):
                return f"{moment}.astimezone({self._imports.use('zoneinfo', 'ZoneInfo')}({quoted(value.tzinfo.key)}))"
            return moment
        if write_scalar(value):
            return call(name, quoted(str(value)))
        return self._collection(name, value)

    def _collection(self, name: str, value: Any) -> Code:
        if isinstance(value, defaultdict):
            factory = value.default_factory
            known = self._imports.use_class(factory) if isinstance(factory, type) else None
            return call(name, known or "None", self._mapping(value))
        if isinstance(value, dict):
            return call(name, self._mapping(value))
        if hasattr(value, "_fields"):
            return self._keywords(name, value._asdict())
        if not isinstance(value, tuple | list | set | frozenset | deque):
            return self._unrecorded
        items = [*map(self.of, sorted(value, key=repr) if isinstance(value, set | frozenset) else value)]
        return call(name, listed(items), *([str(value.maxlen)] if isinstance(value, deque) and value.maxlen else []))

    def _with_fields(self, value: object, fields: dict[str, object]) -> Code:
        name = self._imports.use_class(type(value))
        if name is None or type(value) is SimpleNamespace:
            return self._keywords(self._imports.use("types", "SimpleNamespace"), fields)
        # Validators and `__init__` have had their turn, and need not give the same result twice.
        if isinstance(value, BaseModel):
            return self._keywords(f"{name}.model_construct", fields)
        return call("restored", name, keywords={key: self.of(field) for key, field in fields.items()})


class Expected(Given):
    """As the test's `comparable` has them."""

    has_arrays = False

    def _array(self, value: object) -> Code:
        self.has_arrays = True
        return self.of(plain_cells(value))

    def _with_fields(self, value: object, fields: dict[str, object]) -> Code:
        return self.of(fields)


def fields_of(value: Any) -> dict[str, object] | None:
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    if type(value) is not SimpleNamespace and not is_plain_class(type(value)):
        return None
    slots = {name: getattr(value, name) for name in slots_of(type(value)) if hasattr(value, name)}
    return {**slots, **getattr(value, "__dict__", {})}
