"""A call's arguments as the JSON of a turn, and a turn's input in the types that the call had."""

import dataclasses
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages
from langgraph.types import Command
from pydantic import BaseModel, TypeAdapter

from ...protocol import SampleCall, sample_call

_ROLES = {"human": "user", "ai": "assistant"}
_SPEAKERS = ("user", "human", "assistant", "ai", "system", "developer")
# Not its id, with which a second turn would replace the message.
_MESSAGE_FIELDS = ("name", "tool_calls", "tool_call_id")
_OWN_SETTINGS = ("thread_id", "checkpoint_id", "checkpoint_ns")


class Sample:
    def __init__(self, arguments: tuple[Any, ...], options: dict[str, Any], *, is_offered: bool) -> None:
        """Raises for a call that resumes, or whose input JSON cannot say."""
        given = {**dict(zip(("input", "config"), arguments, strict=False)), **options}
        self._input = given["input"]
        if self._input is None or isinstance(self._input, Command):
            raise ValueError("The call resumes a run.")
        config = given.get("config") or {}
        limit = config.get("recursion_limit")
        settings = _fields_of(config.get("configurable"))
        configurable = {key: value for key, value in settings.items() if key not in _OWN_SETTINGS}
        self.call: SampleCall = sample_call(
            input=_json_of(self._input) if is_offered else None,
            configurable=configurable or None,
            context=_fields_of(given.get("context")) or None,
            recursionLimit=limit if isinstance(limit, int) else None,
        )

    def typed(self, graph_input: object) -> object:
        """Only `add_messages` makes messages of JSON, and no reducer makes a Pydantic model or a dataclass."""
        if not isinstance(graph_input, dict) or not isinstance(self._input, Mapping):
            return graph_input
        return {key: _like(self._input.get(key), value) for key, value in graph_input.items()}


def _like(example: object, value: Any) -> object:
    if isinstance(example, list) and example and isinstance(value, list):
        return [_like(example[min(at, len(example) - 1)], item) for at, item in enumerate(value)]
    with suppress(Exception):
        if isinstance(example, BaseMessage) and isinstance(value, dict):
            return convert_to_messages([value])[0]
        if _is_spoken_pair(example) and isinstance(value, dict) and value.keys() == {"role", "content"}:
            return value["role"], value["content"]
        if _is_record(example) and isinstance(value, dict):
            return TypeAdapter(type(example)).validate_python(value)
    return value


def _fields_of(settings: object) -> dict[str, object]:
    """Without those that JSON cannot say, such as a client."""
    plain = {}
    for key, value in _members_of(settings).items():
        with suppress(ValueError, TypeError):
            plain[key] = _json_of(value)
    return plain


def _members_of(value: Any) -> Mapping[str, object]:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(value) if isinstance(value, Mapping | BaseModel) else {}


def _is_record(value: object) -> bool:
    return isinstance(value, BaseModel) or dataclasses.is_dataclass(value)


def _is_spoken_pair(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], str) and value[0] in _SPEAKERS


def _json_of(value: Any) -> object:
    if isinstance(value, BaseMessage):
        extra = {name: getattr(value, name) for name in _MESSAGE_FIELDS if getattr(value, name, None)}
        role = getattr(value, "role", _ROLES.get(value.type, value.type))
        return _json_of({"role": role, "content": value.content, **extra})
    if _is_spoken_pair(value):
        return {"role": value[0], "content": _json_of(value[1])}
    if isinstance(value, Mapping) or _is_record(value):
        return {str(key): _json_of(member) for key, member in _members_of(value).items()}
    if isinstance(value, list | tuple):
        return [_json_of(item) for item in value]
    return json.loads(json.dumps(TypeAdapter(object).dump_python(value, mode="json"), allow_nan=False))
