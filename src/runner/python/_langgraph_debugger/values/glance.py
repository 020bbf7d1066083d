"""Writes a value that is only shown, and never read back."""

import dataclasses
import inspect
import sys
from array import array
from collections import deque
from datetime import date, time, timedelta
from enum import Enum
from types import NoneType
from typing import Any

from langchain_core.runnables import Runnable
from pydantic import BaseModel

from ..link.wire import Json, JsonObject
from ..protocol import CONTAINER_SIZE, MAX_UNSAVED_SIZE, TOO_LARGE
from .references import class_tag
from .scalars import TEXT_TYPES
from .writer import Writer

_SCALARS = (NoneType, int, float, date, time, Enum, *TEXT_TYPES)
_CONTAINERS = (dict, tuple, list, set, frozenset, deque, array)


def only_named(label: str) -> JsonObject:
    return {"$lg": "opaque", "label": label, "value": f"[{label}]", "lossy": True}


def glance_at(value: object) -> Json:
    return _Glance().whole(value)


class _Glance(Writer):
    """It neither looks into a client or a connection, nor keeps one alive."""

    def whole(self, value: object) -> Json:
        self._room = MAX_UNSAVED_SIZE
        written = self.write(value)
        return written if self._room >= 0 else only_named(TOO_LARGE)

    def write(self, value: Any) -> Json:
        cls = type(value)
        keys = {*map(type, dict.keys(value))} if issubclass(cls, dict) else ()
        if self._room < 0 or all(map(_is_data, (cls, *keys))):
            return super().write(value)
        self.charge(CONTAINER_SIZE)
        return only_named(cls.__name__)

    def _model(self, model: BaseModel) -> JsonObject:
        """Without its private attributes, which is where it would keep a client."""
        return {**class_tag("model", type(model)), "fields": self._fields(self._model_fields(model))}


def _is_data(cls: type) -> bool:
    """Its values can be read without running the user's code. `isinstance` would wake a lazy proxy."""
    if cls in (bytes, bytearray, timedelta) or issubclass(cls, _SCALARS):
        return True
    if issubclass(cls, Runnable) or inspect.isfunction(cls.__getattribute__):
        return False
    if issubclass(cls, _CONTAINERS):
        return not any(inspect.isfunction(getattr(cls, name, None)) for name in ("__iter__", "items"))
    if dataclasses.is_dataclass(cls):
        declared = (inspect.getattr_static(cls, field.name, None) for field in dataclasses.fields(cls))
        return all(inspect.ismemberdescriptor(each) or not inspect.isdatadescriptor(each) for each in declared)
    return issubclass(cls, (BaseModel, getattr(sys.modules.get("numpy"), "generic", BaseModel)))
