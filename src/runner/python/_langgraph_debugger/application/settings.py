"""A call's `configurable` and `context`: the plain data in them, and the host's changes laid over the live ones."""

import copy
import dataclasses
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

from pydantic import BaseModel

from ..link.wire import Json, JsonObject
from ..protocol import (
    MAX_UNSAVED_SIZE,
    MAY_BE_CREDENTIAL,
    SHORTEST_SECRET,
    CallBeganSettings,
    RunSettings,
    call_began_settings,
)
from ..values.scalars import LARGEST_EXACT_INTEGER

_CREDENTIAL_NAME = re.compile(MAY_BE_CREDENTIAL, re.IGNORECASE)
# The host says where a debugged run starts.
_PLACE_KEYS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
_DEEPEST = 10
_NOT_PLAIN = object()


class LiveSettings:
    def __init__(self, config: Mapping[str, Any]) -> None:
        """From the config of the call's loop."""
        given = config["configurable"]
        self.configurable = {
            key: value for key, value in given.items() if not (is_langgraphs(key) or key in _PLACE_KEYS)
        }
        self.context: Any = getattr(given.get("__pregel_runtime"), "context", None)
        own = {key: value for key, value in self.configurable.items() if key != "thread_id"}
        self.plain: CallBeganSettings = call_began_settings(
            configurable=_plain_part(own) or None,
            context=_plain_part(_members_of(self.context)) or None,
            recursionLimit=config["recursion_limit"],
        )
        members = {**own, **(_members_of(self.context) or {"context": self.context})}
        # Searched for credentials only.
        self.unstored = _plain_part(
            {
                name.strip("_"): _fields_of(member) or member
                for name, member in members.items()
                if isinstance(name, str) and (name.startswith("__") or _fields_of(member))
            }
        )

    def configurable_under(self, settings: RunSettings) -> dict[str, Any]:
        return _laid_over(self.configurable, self.plain.get("configurable", {}), settings.get("configurable", {}))

    def context_under(self, settings: RunSettings) -> object:
        live, told, given = self.context, self.plain.get("context", {}), settings.get("context", {})
        if _is_same(told, given):
            return live
        members = _members_of(live)
        laid = _laid_over(members, told, given)
        if live is None or isinstance(live, dict):
            return laid
        changes = {name: value for name, value in laid.items() if name not in members or members[name] is not value}
        if dataclasses.is_dataclass(live) and not isinstance(live, type):
            return dataclasses.replace(live, **changes)
        changed = copy.copy(live)
        for name, value in changes.items():
            if isinstance(changed, BaseModel):
                changed.__pydantic_validator__.validate_assignment(changed, name, value)
            else:
                setattr(changed, name, value)
        return changed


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


def is_langgraphs(key: object) -> bool:
    return isinstance(key, str) and key.startswith("__pregel_")


def _laid_over(live: Mapping[Any, Any], told: JsonObject, given: JsonObject) -> dict[str, Any]:
    """`told` is what the host was told of `live`. Whatever it has left as it was stays the live object."""
    laid = {key: member for key, member in live.items() if key not in told}
    for key, now in given.items():
        if key in told and key in live and _is_same(told[key], now):
            laid[key] = live[key]
        elif isinstance(now, dict) and isinstance(told.get(key), dict) and isinstance(live.get(key), dict):
            laid[key] = _laid_over(live[key], told[key], now)
        else:
            laid[key] = now
    return laid


def _is_same(told: Json, given: Json) -> bool:
    """`True` is a change from `1`."""
    if isinstance(told, dict) and isinstance(given, dict):
        return told.keys() == given.keys() and all(_is_same(told[key], given[key]) for key in told)
    if isinstance(told, list) and isinstance(given, list):
        return len(told) == len(given) and all(map(_is_same, told, given))
    return bool(told == given) and isinstance(told, bool) == isinstance(given, bool)


def _members_of(context: object) -> Mapping[Any, object]:
    if isinstance(context, dict):
        return context
    if dataclasses.is_dataclass(context):
        return {field.name: getattr(context, field.name, None) for field in dataclasses.fields(context) if field.init}
    return dict(context) if isinstance(context, BaseModel) else {}


def _fields_of(value: object) -> dict[str, object]:
    """It runs none of the object's code."""
    try:
        fields = object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}
    return fields if type(fields) is dict else {}


def _plain_part(members: Mapping[Any, object]) -> JsonObject:
    """A dict keeps its members that are plain. A list is plain only as a whole."""
    room = MAX_UNSAVED_SIZE

    def plain(value: Any, depth: int) -> Json:
        nonlocal room
        cls = type(value)
        room -= len(value) + 1 if cls is str else 1
        if room < 0 or depth > _DEEPEST:
            return _NOT_PLAIN
        if cls is list or cls is tuple:
            items = [plain(item, depth + 1) for item in value]
            return _NOT_PLAIN if any(item is _NOT_PLAIN for item in items) else items
        if cls is dict and all(type(key) is str for key in value):
            written = {key: plain(member, depth + 1) for key, member in value.copy().items()}
            return {key: member for key, member in written.items() if member is not _NOT_PLAIN}
        is_number = (cls is int and abs(value) <= LARGEST_EXACT_INTEGER) or (cls is float and math.isfinite(value))
        return value if is_number or value is None or cls is str or cls is bool else _NOT_PLAIN

    named = {name: member for name, member in members.items() if type(name) is str and not name.startswith("__")}
    return cast(JsonObject, plain(named, 0))
