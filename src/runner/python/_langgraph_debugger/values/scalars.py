"""Values with no parts, which are shown and edited as one piece of text or one number."""

import ipaddress
import math
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import AnyUrl

from ..link.wire import Json, JsonObject
from .references import class_tag, find_class
from .typed_numbers import read_literal

LARGEST_EXACT_INTEGER = 2**53 - 1

# `cls(str(value))` gives each of these back.
TEXT_TYPES = (str, Decimal, UUID, Fraction, complex, PurePath, AnyUrl, ipaddress.IPv4Address, ipaddress.IPv6Address)


def write_int(value: int) -> Json:
    return value if abs(value) <= LARGEST_EXACT_INTEGER else {"$lg": "int", "value": str(value), "label": "int"}


def write_float(value: float) -> Json:
    """JavaScript would write `1.0` back as `1`, and has no JSON for `nan`, `inf` and `-0.0`."""
    if math.isfinite(value) and not value.is_integer():
        return value
    exact = abs(value) <= LARGEST_EXACT_INTEGER and repr(value) != "-0.0"
    return {"$lg": "float", "value": int(value) if exact else repr(value), "label": "float"}


def write_scalar(value: object) -> JsonObject | None:
    """`None` for a value of another kind."""
    cls = type(value)
    if isinstance(value, datetime) and isinstance(value.tzinfo, ZoneInfo):
        return {**class_tag("moment", cls, {"zone": value.tzinfo.key}), "value": value.isoformat()}
    if isinstance(value, date | time):
        return {**class_tag("moment", cls), "value": value.isoformat()}
    if isinstance(value, timedelta) and cls is timedelta:
        parts = {"days": value.days, "seconds": value.seconds, "microseconds": value.microseconds}
        return {"$lg": "timedelta", "label": "timedelta", "fields": parts}
    if isinstance(value, bytes | bytearray) and cls in (bytes, bytearray):
        escaped = value.decode("latin-1").encode("unicode_escape").decode("ascii")
        return {"$lg": cls.__name__, "label": cls.__name__, "value": escaped}
    if isinstance(value, TEXT_TYPES):
        return {**class_tag("text", cls), "value": str.__str__(value) if isinstance(value, str) else str(value)}
    if isinstance(value, int | float):
        number = write_int(int(value)) if isinstance(value, int) else write_float(float(value))
        return {**class_tag("number", cls), "value": number}
    return None


def _read_moment(text: str, meta: JsonObject) -> object:
    cls: Any = find_class(meta, date, time)
    # Python 3.10 reads no "Z".
    moment = cls.fromisoformat(text.replace("Z", "+00:00"))
    if "zone" not in meta:
        return moment
    zone = ZoneInfo(meta["zone"])
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _read_bytes(text: str) -> bytes:
    return text.encode().decode("unicode_escape").encode("latin-1")


# By tag: each takes the value's content and its `meta`.
SCALAR_READERS: dict[str, Callable[[Any, JsonObject], object]] = {
    "literal": lambda content, _: read_literal(content),
    "int": lambda content, _: int(str(content)),
    "float": lambda content, _: float(str(content)),
    "moment": _read_moment,
    "timedelta": lambda content, _: timedelta(**content),
    "bytes": lambda content, _: _read_bytes(content),
    "bytearray": lambda content, _: bytearray(_read_bytes(content)),
    "text": lambda content, meta: find_class(meta, *TEXT_TYPES)(str(content)),
    "number": lambda content, meta: find_class(meta, int, float)(content),
}
