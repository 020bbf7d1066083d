"""Applies the host's list of what must not be written down: a client that is kept in the state holds its API key."""

import functools
import os

from ..protocol import SecretTexts

_inherited = dict(os.environ)
_told: SecretTexts | None = None
# What the host has yet to judge, by an application's call that has brought it.
suspected: dict[int, tuple[str, ...]] = {}
_ENVIRONMENT = 0


def set_secret_texts(secrets: SecretTexts) -> None:
    global _told
    _told = secrets
    suspected.pop(_ENVIRONMENT, None)
    _whole_texts.cache_clear()


def note_new_environment(suspects: tuple[str, ...]) -> None:
    _whole_texts.cache_clear()
    if _told is None:
        suspected[_ENVIRONMENT] = suspects


def is_secret(text: str) -> bool:
    # Such a text may follow a word like "Bearer".
    if suspected and any(map(text.endswith, [*suspected.values()])):
        return True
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
