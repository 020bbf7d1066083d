"""Applies the host's list of what must not be written down: a client that is kept in the state holds its API key."""

import functools
import os

from ..protocol import SecretTexts

_inherited = dict(os.environ)
_told: SecretTexts | None = None


def set_secret_texts(secrets: SecretTexts) -> None:
    global _told
    _told = secrets
    _whole_texts.cache_clear()


def is_secret(text: str) -> bool:
    return _told is not None and (text in _whole_texts() or any(part in text for part in _told["parts"]))


def uncut_texts() -> list[str]:
    return [] if _told is None else _told["uncut"]


@functools.cache
def _whole_texts() -> frozenset[str]:
    if _told is None:
        return frozenset()
    # On Windows, Python has every name in upper case.
    judged = {_inherited.get(name, _inherited.get(name.upper())) for name in _told["variables"]}
    others = [value for value in os.environ.values() if value not in judged and len(value) >= _told["shortestVariable"]]
    return frozenset(prefix + value for value in _told["values"] + others for prefix in ["", *_told["prefixes"]])
