"""Builds values again from what a writer wrote and the host may have edited."""

import copy
import dataclasses
import sys
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from enum import Enum
from types import SimpleNamespace
from typing import Any, Literal

from langchain_core.messages import BaseMessage, ChatMessage
from langchain_core.runnables import Runnable
from langgraph.store.base import Item
from langgraph.types import Send
from pydantic import BaseModel

from ..link.wire import Json, JsonObject, present
from .arrays import ARRAY_READERS, read_packed
from .data_objects import read_kept
from .pieces import load_blob
from .references import Unrestored, find_class, is_description, is_plain_class, live_object
from .scalars import SCALAR_READERS
from .tables import TABLE_READERS
from .writer import DEFAULT_FACTORIES, MESSAGE_CLASSES

# What becomes of an object that only this process has. `borrowed` is a copy, or the object if it cannot be copied.
LiveObjects = Literal["shared", "borrowed", "copied"]


class Reader:
    def __init__(self, blobs: Mapping[str, str], live_objects: LiveObjects = "shared") -> None:
        self._blobs = blobs
        self._live_objects = live_objects

    def read_blob(self, blob_hash: str) -> Any:
        return self.read(load_blob(self._blobs, blob_hash))

    def read(self, value: Json) -> Any:
        if isinstance(value, list):
            return [*map(self.read, value)]
        if not isinstance(value, dict):
            return value
        if "$lg" not in value:
            return self._fields(value)
        if value["$lg"] == "list":
            parts = [*map(self.read_blob, value["refs"])]
            return [item for part in parts for item in part] if value["height"] else parts
        content = self._fields(value["fields"]) if "fields" in value else self.read(value.get("value"))
        return self._tagged(value, content)

    def _fields(self, fields: JsonObject) -> dict[str, object]:
        return dict(zip(fields, map(self.read, fields.values()), strict=True))

    def _tagged(self, tag: JsonObject, content: Any) -> Any:
        meta = tag.get("meta") or {}
        try:
            if tag["$lg"] == "opaque":
                return self._opaque(content, meta)
            if tag["$lg"] == "packed":
                return read_packed(tag)
            if tag["$lg"] in TABLE_READERS:
                return TABLE_READERS[tag["$lg"]](content, self._fields(meta))
            return _READERS[tag["$lg"]](content, meta)
        except LookupError:
            return Unrestored(tag, content if "fields" in tag else {})
        except Exception:
            # An edit has put something there that the type cannot hold, so the value is what the user wrote.
            return content

    def _opaque(self, description: object, meta: JsonObject) -> object:
        if not is_description(description, meta):
            return description
        live = live_object(meta)
        # A model holds no state, and a bare `object()` is a mark that is told by its identity.
        is_kept_whole = self._live_objects == "borrowed" and (isinstance(live, Runnable) or type(live) is object)
        if self._live_objects == "shared" or is_kept_whole:
            return live
        try:
            return copy.deepcopy(live)
        except Exception as error:
            if self._live_objects == "borrowed":
                return live
            raise LookupError(meta) from error


def _read_message(fields: dict[str, Any], meta: JsonObject) -> BaseMessage:
    """Without validation, which would put back the tool calls that an edit took out."""
    kind = fields.pop("type")
    cls: Any
    try:
        cls = find_class(meta, BaseMessage)
    except LookupError:
        cls = MESSAGE_CLASSES.get(kind, ChatMessage)
    if cls is ChatMessage:
        fields.setdefault("role", kind)
    message: BaseMessage = cls.model_construct(**{"content": "", **fields})
    return message


def _read_dict(fields: dict[str, object], meta: JsonObject) -> object:
    cls: Any = find_class(meta, dict)
    made = cls.__new__(cls)
    if isinstance(made, defaultdict) and (factory := meta.get("factory")):
        made.default_factory = DEFAULT_FACTORIES[factory] if isinstance(factory, str) else _live_factory(factory)
    keys = {label: Reader({}).read(key) for label, key in meta.get("keys", [])}
    numbered = bool(keys) and all(type(key) is int for key in keys.values())
    added = {label: int(label) if numbered and label.isdecimal() else label for label in fields if label not in keys}
    for label, key in (keys | added).items():
        if label in fields:
            made[key] = fields[label]
    return made


def _live_factory(meta: JsonObject) -> Any:
    """A `defaultdict` that has lost its factory still has its items."""
    try:
        return live_object(meta)
    except LookupError:
        return None


def _read_collection(items: object, meta: JsonObject) -> object:
    cls = find_class(meta, tuple, list, set, frozenset, deque, array)
    if not isinstance(items, list):
        return items
    if "typecode" in meta:
        return cls(meta["typecode"], items)
    return cls(items, meta["maxlen"]) if "maxlen" in meta else cls(items)


def _read_enum(content: object, meta: JsonObject) -> object:
    cls: Any = find_class(meta, Enum)
    try:
        return cls(content)
    except ValueError:
        return cls.__members__.get(content, content)


def _read_model(fields: dict[str, object], meta: JsonObject) -> object:
    """Without validation: validators have had their turn, and need not give the same result twice."""
    cls: Any = find_class(meta, BaseModel)
    declared = cls.model_fields
    # A field may have been added to the class since.
    defaults = {
        name: field.get_default(call_default_factory=True)
        for name, field in declared.items()
        if name not in fields and not field.is_required()
    }
    open_ended = cls.model_config.get("extra") == "allow"
    extra = {name: fields.pop(name) for name in [*fields] if name not in declared} if open_ended else None
    model = cls.__new__(cls)
    state = {
        "__dict__": fields | defaults,
        "__pydantic_extra__": extra,
        "__pydantic_fields_set__": {*fields, *(extra or ())} - {*meta.get("unset", ())},
        "__pydantic_private__": Reader({}).read(meta.get("private", {} if cls.__private_attributes__ else None)),
    }
    BaseModel.__setstate__(model, state)
    return model


def _read_model_v1(fields: dict[str, object], meta: JsonObject) -> object:
    cls = find_class(meta, sys.modules["pydantic.v1"].BaseModel)
    return _without_init(cls, {**fields, "__fields_set__": {*fields} - {*meta["unset"]}})


def _read_send(fields: dict[str, Any], _meta: JsonObject) -> Send:
    return Send(fields["node"], fields.get("args"), **present(timeout=fields.get("timeout")))


def _read_dataclass(fields: dict[str, object], meta: JsonObject) -> object:
    cls = find_class(meta, object)
    if not dataclasses.is_dataclass(cls):
        raise LookupError(meta)
    for field in dataclasses.fields(cls):
        if field.name not in fields and field.default_factory is not dataclasses.MISSING:
            fields[field.name] = field.default_factory()
    return _without_init(cls, fields)


def _read_instance(fields: dict[str, object], meta: JsonObject) -> object:
    cls = find_class(meta, object)
    if cls is SimpleNamespace:
        return SimpleNamespace(**fields)
    if not (is_plain_class(cls) or issubclass(cls, Item)):
        raise LookupError(meta)
    return _without_init(cls, fields)


def _without_init(cls: type, fields: Mapping[str, object]) -> object:
    made: object = object.__new__(cls)
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    return made


def _read_namedtuple(fields: dict[str, object], meta: JsonObject) -> object:
    cls: Any = find_class(meta, tuple)
    return tuple.__new__(cls, [fields[name] for name in cls._fields])


_READERS: dict[str, Callable[[Any, JsonObject], object]] = {
    **SCALAR_READERS,
    **ARRAY_READERS,
    "kept": read_kept,
    "message": _read_message,
    "send": _read_send,
    "object": lambda fields, _: fields,
    "undefined": lambda _content, _meta: None,
    "dict": _read_dict,
    "collection": _read_collection,
    "namedtuple": _read_namedtuple,
    "enum": _read_enum,
    "model": _read_model,
    "model-v1": _read_model_v1,
    "dataclass": _read_dataclass,
    "instance": _read_instance,
}
