"""Writes one value as JSON with tags, and notes what must stay the same for that JSON to stay true."""

import dataclasses
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import Runnable
from langgraph.store.base import Item
from langgraph.types import Send
from pydantic import BaseModel

from ..link.wire import Json, JsonObject, json_bytes, present
from ..protocol import (
    CONTAINER_SIZE,
    GROUP_WIDTH,
    LONG_TEXT,
    LONG_TEXT_DISCOUNT,
    MAX_VALUE_DEPTH,
    MAX_VALUE_SIZE,
    SCALAR_SIZE,
    TOO_DEEP,
    TOO_LARGE,
)
from .arrays import is_instance
from .data_objects import write_data_object
from .pieces import Group, Wide, groups_of
from .references import Unrestored, class_tag, is_plain_class, opaque, slots_of
from .scalars import write_float, write_int, write_scalar, write_setting
from .secret_texts import is_secret
from .typed_numbers import TypedFloat
from .watch import Watch

_Written = TypeVar("_Written")

_SCALARS = (int, float, bool, type(None))
_SMALL_INTEGER = 2**31

MESSAGE_CLASSES: dict[str, type[BaseMessage]] = {
    "human": HumanMessage,
    "ai": AIMessage,
    "tool": ToolMessage,
    "system": SystemMessage,
}
DEFAULT_FACTORIES: dict[str, type] = {cls.__name__: cls for cls in (list, dict, set, int, float, str)}


class WatchedGroup(NamedTuple):
    # It keeps them alive, as it is known by their ids.
    members: list[object]
    written: Group
    watch: Watch
    size: int


class Apart(Protocol):
    """Writes and remembers parts of a value. `around` has the ids of the values around them, to end a cycle."""

    def messages(self, items: list[object], around: set[int]) -> JsonObject: ...

    def group(self, members: list[object], keys: list[str] | None, around: set[int]) -> WatchedGroup: ...

    def arrival_of(self, member: Json) -> int: ...


class Writer:
    def __init__(self, apart: Apart | None = None, around: set[int] | None = None) -> None:
        """With `apart`, only a splitter may be given what it writes."""
        self.watch = Watch()
        # What its groups count towards `size`.
        self.grouped_size = 0
        self._apart = apart
        self._around = set() if around is None else around
        self._room = MAX_VALUE_SIZE
        self._instance_depth = 0

    def write_blob(self, value: object) -> Json:
        written = self.write(value)
        if self._room >= 0:
            return written
        self.watch = Watch()
        return opaque(value, TOO_LARGE)

    def write_group(self, members: list[object], keys: list[str] | None) -> WatchedGroup:
        items = self._items(members)
        content = items if keys is None else dict(zip(keys, items, strict=True))
        return WatchedGroup(members, Group(content), self.watch, self.size)

    @property
    def size(self) -> int:
        return MAX_VALUE_SIZE - self._room

    def charge(self, size: int) -> None:
        self._room -= size

    def write(self, value: Any) -> Json:
        cls = type(value)
        size = len(value) if cls is str or cls is bytes else SCALAR_SIZE if cls in _SCALARS else CONTAINER_SIZE
        # What is too large by itself goes alone, and the message around it stays.
        if size > MAX_VALUE_SIZE:
            return {**opaque(value, TOO_LARGE), "size": size}
        self._room -= size // LONG_TEXT_DISCOUNT if size > LONG_TEXT and self._apart else size
        if self._room < 0:
            return None
        if self._instance_depth and cls is str and is_secret(value):
            return opaque(value)
        if value is None or cls is str or cls is bool:
            return value
        identity = id(value)
        if identity in self._around:
            return opaque(value)
        if len(self._around) + 1 >= MAX_VALUE_DEPTH:
            return opaque(value, TOO_DEEP)
        self._around.add(identity)
        try:
            if cls is int:
                return write_int(value)
            if cls is float or cls is TypedFloat:
                return write_float(float(value))
            if cls is list:
                return self._list(value)
            return self._dict(value) if isinstance(value, dict) else self._instance(value)
        except Exception:
            return opaque(value)
        finally:
            self._around.remove(identity)

    def _items(self, items: Iterable[object]) -> list[Json]:
        return [*map(self.write, items)]

    def _fields(self, fields: Mapping[str, Any]) -> JsonObject:
        if self._instance_depth or self._room < 0:
            return dict(zip(fields, map(self.write, fields.values()), strict=True))
        # Most are written as they are, and a call for each would take most of a step's time.
        written = {**fields}
        for name, member in fields.items():
            cls = type(member)
            if cls is str and (size := len(member)) <= LONG_TEXT:
                self._room -= size
            elif member is None or cls is bool or (cls is int and 0 <= member < _SMALL_INTEGER):
                self._room -= SCALAR_SIZE
            else:
                written[name] = self.write(member)
        return written

    def _list(self, value: list[object]) -> Json:
        items = self.watch.items(value)
        if self._apart and items and isinstance(items[0], BaseMessage):
            self.watch.is_blind = True
            return self._apart.messages(items, self._around)
        return self._wide(items) or self._items(items)

    def _wide(self, members: list[Any], by_key: Mapping[Any, object] | None = None) -> Json:
        """`None` unless there are many `members`, which are a list's items, or the keys of `by_key`."""
        if not self._apart or self._instance_depth or not (cut := groups_of(members)):
            return None
        groups = []
        for part in cut:
            if self._room < 0:
                break
            values, keys = (part, None) if by_key is None else ([*map(by_key.__getitem__, part)], part)
            group = self._apart.group(values, keys, self._around)
            self._room -= group.size
            self.grouped_size += group.size
            self.watch.check(group.watch.is_current)
            groups.append(group.written)
        return Wide("list" if by_key is None else "object", groups)

    def _dict(self, value: dict[object, object]) -> Json:
        cls = type(value)
        entries = self.watch.entries(value)
        if cls is dict and not entries:
            return {}
        meta: JsonObject = {}
        # JavaScript moves keys that are numbers to the front.
        if {*map(type, entries)} <= {str} and not any(map(str.isdigit, cast(dict[str, object], entries))):
            fields = self._wide([*entries], entries) or self._fields(cast(dict[str, object], entries))
            if cls is dict:
                return {"$lg": "object", "fields": fields} if "$lg" in entries else fields
        else:
            keys = _key_labels(entries)
            labelled = {label: entries[key] for label, key in keys.items()}
            fields = self._wide([*labelled], labelled) or self._fields(labelled)
            meta["keys"] = [[label, write_inline(key)] for label, key in keys.items()]
        if isinstance(value, defaultdict) and (factory := value.default_factory):
            if factory not in DEFAULT_FACTORIES.values():
                meta["factory"] = opaque(factory)["meta"]
                return {**class_tag("dict", cls, meta), "lossy": True, "fields": fields}
            meta["factory"] = factory.__name__
        return {**class_tag("dict", cls, meta), "fields": fields}

    def _instance(self, value: Any) -> Json:
        cls = type(value)
        if isinstance(value, BaseMessage):
            return self._message(value)
        if isinstance(value, Send):
            self.watch.is_blind = True
            fields = {"node": value.node, "args": value.arg, **present(timeout=getattr(value, "timeout", None))}
            return {"$lg": "send", "fields": self._fields(fields)}
        if cls is Unrestored:
            return vars(value)["_stored_tag"]
        if isinstance(value, Enum):
            return {**class_tag("enum", cls), "value": self.write(value.value)}
        if written := self._data_object(value):
            return written
        if scalar := write_scalar(value) or write_setting(value):
            self.watch.is_blind |= cls is bytearray
            return scalar
        if isinstance(value, tuple) and hasattr(cls, "_fields"):
            return {**class_tag("namedtuple", cls), "fields": self._fields(dict(zip(cls._fields, value, strict=True)))}
        if isinstance(value, tuple | list | set | frozenset | deque | array):
            return self._collection(value)
        if isinstance(value, Runnable | type):
            return opaque(value)
        if isinstance(value, BaseModel):
            return self._model(value)
        if is_instance(value, "pydantic.v1", "BaseModel"):
            meta = {"unset": sorted(vars(value).keys() - value.__fields_set__)}
            return {**class_tag("model-v1", cls, meta), "fields": self._attributes(value)}
        if dataclasses.is_dataclass(value):
            return {**class_tag("dataclass", cls), "fields": self._attributes(value)}
        if cls is SimpleNamespace or isinstance(value, Item) or is_plain_class(cls):
            return {**class_tag("instance", cls), "fields": self._instance_fields(value)}
        return opaque(value)

    def _data_object(self, value: object) -> JsonObject | None:
        # Its labels are in `meta`, where the host follows no list's references.
        return self._inline(lambda: write_data_object(value, self, self.watch, self._room))

    def _inline(self, write: Callable[[], _Written]) -> _Written:
        apart, self._apart = self._apart, None
        try:
            return write()
        finally:
            self._apart = apart

    def _collection(self, value: Any) -> JsonObject:
        meta = present(maxlen=value.maxlen) if isinstance(value, deque) else None
        if isinstance(value, array):
            meta = {"typecode": value.typecode}
            # Its numbers are new objects each time that they are read.
            held = value.tobytes()
            self.watch.check(lambda: value.tobytes() == held)
        members = value if isinstance(value, tuple | array) else self.watch.items(value)
        if isinstance(value, set | frozenset):
            items = sorted(self._inline(lambda: self._items(members)), key=json_bytes)
            if self._apart and len(items) > 2 * GROUP_WIDTH:
                items.sort(key=self._apart.arrival_of)
        else:
            items = self._items(members)
        return {**class_tag("collection", type(value), meta), "value": items}

    def _model_fields(self, model: BaseModel) -> dict[str, object]:
        extra = model.__pydantic_extra__
        return {**self.watch.attributes(model), **({} if extra is None else self.watch.entries(extra))}

    def _message(self, message: BaseMessage) -> JsonObject:
        kind = next((name for name, cls in MESSAGE_CLASSES.items() if isinstance(message, cls)), message.type)
        fields = {"type": kind, **present(**self._model_fields(message))} | {"type": kind}
        tag = {"$lg": "message"} if type(message) is MESSAGE_CLASSES.get(kind) else class_tag("message", type(message))
        return {**tag, "fields": self._fields(fields)}

    def _model(self, model: BaseModel) -> JsonObject:
        fields = self._model_fields(model)
        meta: JsonObject = {"unset": sorted(fields.keys() - model.model_fields_set)}
        if model.__pydantic_private__:
            # The host follows no references in `meta`, so no list is split there.
            writer = Writer(around=self._around)
            meta["private"] = writer.write_blob(model.__pydantic_private__)
            self.watch.include(writer.watch)
        return {**class_tag("model", type(model), meta), "fields": self._fields(fields)}

    def _instance_fields(self, value: object) -> JsonObject:
        self._instance_depth += 1
        try:
            return self._attributes(value)
        finally:
            self._instance_depth -= 1

    def _attributes(self, value: object) -> JsonObject:
        attributes = self.watch.attributes(value) if hasattr(value, "__dict__") else {}
        # A dataclass's field may also live in its class, as a default that `__init__` does not set or as a descriptor.
        declared = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        slots = [name for name in (*declared, *slots_of(type(value))) if name not in attributes]
        self.watch.is_blind |= bool(slots)
        return self._fields({name: getattr(value, name) for name in slots if hasattr(value, name)} | attributes)


def _key_labels(keys: Iterable[object]) -> dict[str, object]:
    """The text that stands for each key. `1` and `"1"` get different ones."""
    labels: dict[str, object] = {}
    for key in keys:
        label = key if type(key) is str else str(key)
        while label in labels:
            label += "'"
        labels[label] = key
    return labels


def write_inline(value: object) -> Json:
    """With no list stored apart."""
    return Writer().write_blob(value)


def shown(value: Json) -> Json:
    """The plain JSON that people see of an inline value."""
    if isinstance(value, list):
        return [*map(shown, value)]
    if not isinstance(value, dict):
        return value
    if "$lg" in value and "fields" not in value:
        return shown(value.get("value"))
    return {name: shown(field) for name, field in (value["fields"] if "$lg" in value else value).items()}
