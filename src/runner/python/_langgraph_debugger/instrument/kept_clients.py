"""Keeps the clients of the newest model calls, so that one can be sent again."""

import itertools
import math
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from ..protocol import KEPT_CLIENTS, Resend, resend

_PROCESS = uuid4().hex[:8]
_DEEPEST = 60
# LangChain's own notes, which it takes out before the provider's method is called.
_FOR_TRACING = ("ls_structured_output_format", "structured_output_format")


@dataclass
class Client:
    model: Any
    options: dict[str, Any]
    streams: bool
    is_awaited: bool


_kept: dict[str, Client] = {}
_numbers = itertools.count()


def keep_client(model: Any, options: dict[str, Any], *, streams: bool, is_awaited: bool) -> Resend:
    own = {name: value for name, value in options.items() if name not in _FOR_TRACING}
    number = next(_numbers)
    key = f"{_PROCESS}-{number}"
    _kept[key] = Client(model, own, streams, is_awaited)
    _kept.pop(f"{_PROCESS}-{number - KEPT_CLIENTS}", None)
    return resend(
        key=key, streams=streams or None, isAwaited=is_awaited or None, options=own if _is_plain(own) else None
    )


def kept_client(key: str) -> Client | None:
    return _kept.get(key)


def _is_plain(value: Any, depth: int = 0) -> bool:
    if type(value) is dict:
        return depth < _DEEPEST and all(type(key) is str and _is_plain(item, depth + 1) for key, item in value.items())
    if type(value) is list:
        return depth < _DEEPEST and all(_is_plain(item, depth + 1) for item in value)
    return value is None or type(value) in (str, bool, int) or (type(value) is float and math.isfinite(value))
