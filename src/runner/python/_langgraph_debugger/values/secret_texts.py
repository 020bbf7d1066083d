"""Applies the host's list of what must not be written down: a client that is kept in the state holds its API key."""

import functools
import os

from ..link.wire import JsonObject

_inherited = frozenset(os.environ.values())
_told: JsonObject = {}


def set_secret_texts(secrets: JsonObject) -> None:
    _told.update(secrets)
    _whole_texts.cache_clear()


def is_secret(text: str) -> bool:
    return bool(_told) and (text in _whole_texts() or any(part in text for part in _told["parts"]))


@functools.cache
def _whole_texts() -> frozenset[str]:
    set_by_code = [value for value in {*os.environ.values()} - _inherited if len(value) >= _told["shortestVariable"]]
    return frozenset(prefix + value for value in _told["values"] + set_by_code for prefix in ["", *_told["prefixes"]])
