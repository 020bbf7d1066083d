"""A call's `configurable` and `context`: the plain data in them, and the host's changes laid over the live ones."""

import copy
import dataclasses
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from ..link.wire import Json, JsonObject
from ..protocol import (
    MAX_VALUE_DEPTH,
    MAY_BE_CREDENTIAL,
    SHORTEST_SECRET,
    CallBeganSettings,
    RunSettings,
    call_began_settings,
)

_CREDENTIAL_NAME = re.compile(MAY_BE_CREDENTIAL, re.IGNORECASE)
_PLACE_KEYS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
_LARGEST_INTEGER = 2**53


class LiveSettings:
    def __init__(self, config: Mapping[str, Any]) -> None:
        """From the config of the call's loop."""
        given = config["configurable"]
        self.configurable = {key: value for key, value in without_place(given).items() if not _is_langgraphs(key)}
        self.context: Any = getattr(given.get("__pregel_runtime"), "context", None)
        own = {key: value for key, value in self.configurable.items() if key != "thread_id"}
        self.plain: CallBeganSettings = call_began_settings(
            configurable=_plain_members(own) or None,
            context=None if self.context is None else _plain_members(_members_of(self.context)),
            recursionLimit=config["recursion_limit"],
        )

    def changed_configurable(self, settings: RunSettings) -> JsonObject:
        return _changes(settings.get("configurable", {}), self.plain.get("configurable", {}))

    def context_under(self, settings: RunSettings) -> object:
        live, changes = self.context, _changes(settings.get("context", {}), self.plain.get("context", {}))
        if not changes:
            return live
        if live is None or isinstance(live, Mapping):
            return {**(live or {}), **changes}
        if dataclasses.is_dataclass(live) and not isinstance(live, type):
            return dataclasses.replace(live, **changes)
        changed = copy.copy(live)
        for name, value in changes.items():
            if isinstance(changed, BaseModel):
                changed.__pydantic_validator__.validate_assignment(changed, name, value)
            else:
                setattr(changed, name, value)
        return changed


def without_place(configurable: Mapping[str, object]) -> dict[str, object]:
    """The host says where a debugged run starts."""
    return {key: value for key, value in configurable.items() if key not in _PLACE_KEYS}


def possible_credentials(data: object, *, is_suspect: bool = False) -> Iterator[str]:
    if isinstance(data, str):
        if is_suspect and len(data) >= SHORTEST_SECRET:
            yield data
    elif isinstance(data, list):
        for item in data:
            yield from possible_credentials(item, is_suspect=is_suspect)
    elif isinstance(data, dict):
        for name, member in data.items():
            yield from possible_credentials(member, is_suspect=is_suspect or bool(_CREDENTIAL_NAME.search(name)))


def _is_langgraphs(key: object) -> bool:
    return isinstance(key, str) and key.startswith("__pregel_")


def _changes(given: Mapping[str, object], plain: Mapping[str, object]) -> JsonObject:
    """`True` is a change from `1`."""
    return {
        key: value
        for key, value in given.items()
        if key not in plain or plain[key] != value or isinstance(plain[key], bool) != isinstance(value, bool)
    }


def _members_of(context: object) -> Mapping[Any, object]:
    if isinstance(context, dict):
        return context
    if dataclasses.is_dataclass(context):
        return {field.name: getattr(context, field.name, None) for field in dataclasses.fields(context) if field.init}
    return dict(context) if isinstance(context, BaseModel) else {}


class _NotPlain(Exception):
    pass


def _plain_members(members: Mapping[Any, object]) -> JsonObject:
    plain = {}
    for name, member in [*members.items()]:
        try:
            if type(name) is str and not name.startswith("__"):
                plain[name] = _plain_copy(member, set())
        except _NotPlain:
            continue
    return plain


def _plain_copy(value: Any, around: set[int]) -> Json:
    cls = type(value)
    if value is None or cls is str or cls is bool:
        return value
    if (cls is int and abs(value) <= _LARGEST_INTEGER) or (cls is float and math.isfinite(value)):
        return value
    if id(value) not in around and len(around) < MAX_VALUE_DEPTH:
        inside = around | {id(value)}
        if cls is list or cls is tuple:
            return [_plain_copy(item, inside) for item in value]
        if cls is dict and all(type(key) is str for key in value):
            return {key: _plain_copy(member, inside) for key, member in value.copy().items()}
    raise _NotPlain
