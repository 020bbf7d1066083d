"""Values with no parts, which are shown and edited as one piece of text or one number."""

import ipaddress
import math
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import AnyUrl

from ..link.wire import Json, JsonObject, present
from .references import class_tag, find_class
from .secret_texts import uncut_texts
from .typed_numbers import read_literal

LARGEST_EXACT_INTEGER = 2**53 - 1
_LONGEST_ESCAPED = 16_000

_ADDRESS_TYPES = (ipaddress.IPv4Address, ipaddress.IPv6Address, ipaddress.IPv4Network, ipaddress.IPv6Network)

# `cls(str(value))` gives each of these back.
TEXT_TYPES = (str, Decimal, UUID, Fraction, complex, PurePath, AnyUrl, *_ADDRESS_TYPES)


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
    if isinstance(value, datetime | time):
        meta = present(zone=value.tzinfo.key if isinstance(value.tzinfo, ZoneInfo) else None, fold=value.fold or None)
        return {**class_tag("moment", cls, meta), "value": value.isoformat()}
    if isinstance(value, date):
        return {**class_tag("moment", cls), "value": value.isoformat()}
    if isinstance(value, timedelta) and cls is timedelta:
        parts = {"days": value.days, "seconds": value.seconds, "microseconds": value.microseconds}
        return {"$lg": "timedelta", "label": "timedelta", "fields": parts}
    if isinstance(value, bytes | bytearray) and cls in (bytes, bytearray):
        tag = {"$lg": cls.__name__, "label": cls.__name__}
        if _is_bulk_data(value):
            return {**tag, "value": b64encode(value).decode(), "meta": {"base64": True}}
        return {**tag, "value": _escaped(value)}
    if isinstance(value, TEXT_TYPES):
        return {**class_tag("text", cls), "value": str.__str__(value) if isinstance(value, str) else str(value)}
    if isinstance(value, int | float):
        number = write_int(int(value)) if isinstance(value, int) else write_float(float(value))
        return {**class_tag("number", cls), "value": number}
    return None


def write_setting(value: object) -> JsonObject | None:
    """A pattern or a time zone. `None` for a value of another kind."""
    if isinstance(value, re.Pattern):
        is_bytes = isinstance(value.pattern, bytes)
        text = _escaped(value.pattern) if is_bytes else value.pattern
        return {"$lg": "pattern", "label": "Pattern", "value": text, "meta": {"flags": value.flags, "bytes": is_bytes}}
    if isinstance(value, ZoneInfo) and value.key:
        return {"$lg": "zone", "label": "ZoneInfo", "value": value.key}
    if isinstance(value, timezone):
        offset = value.utcoffset(None)
        name = None if str(value) == str(timezone(offset)) else str(value)
        return {
            "$lg": "offset",
            "label": "timezone",
            "value": time(tzinfo=value).isoformat()[8:],
            "meta": present(name=name),
        }
    return None


def _read_offset(text: str, meta: JsonObject) -> object:
    offset = time.fromisoformat(f"00:00:00{text}").utcoffset() or timedelta()
    return timezone(offset, meta["name"]) if "name" in meta else timezone(offset)


def _read_moment(text: str, meta: JsonObject) -> object:
    cls: Any = find_class(meta, date, time)
    # Python 3.10 reads no "Z".
    moment = cls.fromisoformat(text.replace("Z", "+00:00"))
    if "fold" in meta:
        moment = moment.replace(fold=meta["fold"])
    if "zone" not in meta:
        return moment
    zone = ZoneInfo(meta["zone"])
    return moment.astimezone(zone) if isinstance(moment, datetime) and moment.tzinfo else moment.replace(tzinfo=zone)


def _escaped(data: bytes | bytearray) -> str:
    return data.decode("latin-1").encode("unicode_escape").decode("ascii")


def _is_bulk_data(data: bytes | bytearray) -> bool:
    """Escapes would make it three times as large. They show a secret in it, though, which the host must find."""
    if len(data) <= _LONGEST_ESCAPED or len(_escaped(data[:_LONGEST_ESCAPED])) < 2 * _LONGEST_ESCAPED:
        return False
    return not any(secret.encode(errors="replace") in data for secret in uncut_texts())


def _read_data(text: str, meta: JsonObject) -> bytes:
    if meta.get("base64"):
        # An edit may have put plain text there.
        with suppress(ValueError):
            return b64decode(text, validate=True)
    return _read_bytes(text)


def _read_bytes(text: str) -> bytes:
    return text.encode().decode("unicode_escape").encode("latin-1")


# By tag: each takes the value's content and its `meta`.
SCALAR_READERS: dict[str, Callable[[Any, JsonObject], object]] = {
    "literal": lambda content, _: read_literal(content),
    "int": lambda content, _: int(str(content)),
    "float": lambda content, _: float(str(content)),
    "moment": _read_moment,
    "pattern": lambda content, meta: re.compile(_read_bytes(content) if meta["bytes"] else content, meta["flags"]),
    "zone": lambda content, _: ZoneInfo(content),
    "offset": _read_offset,
    "timedelta": lambda content, _: timedelta(**content),
    "bytes": _read_data,
    "bytearray": lambda content, meta: bytearray(_read_data(content, meta)),
    "text": lambda content, meta: find_class(meta, *TEXT_TYPES)(str(content)),
    "number": lambda content, meta: find_class(meta, int, float)(content),
}
