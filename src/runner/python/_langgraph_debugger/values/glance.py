"""Writes a value that is only shown, and never read back."""

import dataclasses
from array import array
from collections import deque
from enum import Enum
from typing import Any

from langchain_core.runnables import Runnable
from pydantic import BaseModel

from ..link.wire import Json, JsonObject
from ..protocol import MAX_UNSAVED_SIZE
from .arrays import is_instance
from .scalars import write_scalar
from .writer import Writer

_DATA = (BaseModel, Enum, tuple, list, set, frozenset, deque, array)


def only_named(label: str) -> JsonObject:
    return {"$lg": "opaque", "label": label, "value": f"[{label}]", "lossy": True}


def glance_at(value: object) -> Json:
    return _Glance().whole(value)


class _Glance(Writer):
    """It neither looks into a client or a connection, nor keeps one alive."""

    def whole(self, value: object) -> Json:
        self._room = MAX_UNSAVED_SIZE
        written = self.write(value)
        return written if self._room >= 0 else only_named("too large")

    def _instance(self, value: Any) -> Json:
        is_data = isinstance(value, _DATA) or dataclasses.is_dataclass(value) or is_instance(value, "numpy", "generic")
        if is_data and not isinstance(value, Runnable | type):
            return super()._instance(value)
        return write_scalar(value) or only_named(type(value).__name__)
