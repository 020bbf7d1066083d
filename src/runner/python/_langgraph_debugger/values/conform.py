"""Holds edited values against their hints. It works on their written form, so what is untouched stays as it is."""

import copy
from collections import abc
from contextlib import suppress
from typing import Any

from langgraph.channels import AnyValue, BinaryOperatorAggregate, EphemeralValue, LastValue
from pydantic import BaseModel, ValidationError

from ..errors import UserError
from ..instrument.internals.graphs import Graph
from ..instrument.internals.lone_node import node_at
from ..instrument.internals.saved_deltas import is_delta
from ..link.wire import Json, JsonObject
from ..protocol import Changed, ConformOf, ConformParams, ConformResult
from .building import (
    MismatchError,
    Path,
    build,
    build_key,
    check_constraints,
    check_keys,
    check_length,
    expected,
    first_fit,
    is_collection,
    reads_raw_input,
)
from .hints import Hint, fields_of, item_hint, parse
from .reader import Reader
from .writer import shown, write_inline

# But for a delta channel, the others store something else than a value of their type.
_PLAIN_CHANNELS = (LastValue, BinaryOperatorAggregate, EphemeralValue, AnyValue)
_RECORD_TAGS = ("model", "dataclass", "namedtuple")


def conform(root: Graph, params: ConformParams) -> ConformResult:
    try:
        graph, node = node_at(root, params["path"])
    except UserError:
        return {}
    conformed: JsonObject = {}
    try:
        for key, changed in params["changed"].items():
            if cls := _schema_with(graph, node, params["of"], key):
                conformed[key] = _members_of(cls, params["values"] | conformed, {key: changed}, ())[key]
    except MismatchError as mismatch:
        return {"problem": {"path": [*mismatch.path], "message": str(mismatch)}}
    return {"values": conformed}


def _schema_with(graph: Graph, node: str, of: ConformOf, key: str) -> Any:
    builder = getattr(graph, "builder", None)
    channel = graph.channels.get(key)
    if builder is None or (of == "state" and not (isinstance(channel, _PLAIN_CHANNELS) or is_delta(channel))):
        return None
    schemas = [builder.nodes[node].input_schema] if of == "send" else [builder.state_schema, *builder.schemas]
    return next((cls for cls in schemas if key in (fields_of(cls) or {})), None)


def _read(value: Json) -> Any:
    return Reader({}, "copied").read(value)


def _conformed(declared: object, value: Json, changed: Changed, path: Path) -> Json:
    if "members" not in changed:
        return _replaced(declared, value, changed, path)
    try:
        return _edited(parse(declared), value, changed["members"], path)
    except _OtherShapeError:
        # The stored value was of another shape than the declared one already.
        return value


def _replaced(declared: object, value: Json, changed: Changed, path: Path) -> Json:
    typed = _read(value)
    try:
        built = build(declared, typed, path)
    except MismatchError:
        before = _read(changed.get("before"))
        if "before" in changed and isinstance(typed, type(before)) and not _fits(declared, before):
            return value
        raise
    is_as_written = built is typed and not _has_lost_its_type(value, typed)
    return value if is_as_written else write_inline(built)


def _has_lost_its_type(value: Json, typed: object) -> bool:
    """Such as "soon" under a date's tag."""
    return isinstance(value, dict) and "$lg" in value and type(typed) is str


def _fits(declared: object, value: object) -> bool:
    try:
        build(declared, value, ())
    except MismatchError:
        return False
    return True


class _OtherShapeError(MismatchError):
    pass


def _edited(hint: Hint, value: Json, members: dict[str, Changed], path: Path) -> Json:
    if hint.cls is None:
        return value
    if hint.is_union:
        return _edited_option(hint, value, members, path)
    is_tagged = isinstance(value, dict) and "$lg" in value
    part = "fields" if is_tagged and "fields" in value else "value"
    content = value[part] if is_tagged else value
    if isinstance(content, list) and is_collection(hint):
        check_length(hint, len(content), path)
        content = [
            _conformed(item_hint(hint, at), item, members[str(at)], (*path, at)) if str(at) in members else item
            for at, item in enumerate(content)
        ]
    elif isinstance(content, dict) and (cls := _record_class(hint, value)):
        content = _members_of(cls, content, members, path)
    elif isinstance(content, dict) and hint.is_a(abc.Mapping):
        declared = (*hint.arguments, Any, Any)[1]
        content = {
            key: _conformed(declared, item, members[key], (*path, key)) if key in members else item
            for key, item in content.items()
        }
    else:
        raise _OtherShapeError(path, str(expected(hint, path)))
    edited = {**value, part: content} if is_tagged else content
    if is_tagged and value["$lg"] == "model":
        edited["meta"] = value["meta"] | {
            "unset": [name for name in value["meta"].get("unset", ()) if name not in members]
        }
    check_constraints(hint, shown(edited), path)
    return _with_declared_keys(hint, edited, members, path) if hint.is_a(abc.Mapping) and hint.arguments else edited


def _edited_option(union: Hint, value: Json, members: dict[str, Changed], path: Path) -> Json:
    shapes: list[bool] = []

    def attempt(option: object) -> Json:
        shapes.append(True)
        try:
            return _edited(parse(option), value, members, path)
        except _OtherShapeError:
            shapes.pop()
            raise

    try:
        return first_fit(union, value, path, attempt)
    except MismatchError as mismatch:
        if not shapes:
            raise _OtherShapeError(path, str(mismatch)) from None
        # An instance may have been given the fields of another option.
        if isinstance(value, dict) and value.get("$lg") in _RECORD_TAGS:
            fields = {name: Reader({}).read(field) for name, field in value["fields"].items()}
            for option in union.arguments:
                if parse(option).cls not in type(_read(value)).__mro__:
                    with suppress(MismatchError):
                        return write_inline(build(option, fields, path))
        raise


def _record_class(hint: Hint, value: JsonObject) -> Any:
    """An instance may be of a subclass. A turn's input leaves a dict where a class is declared."""
    if fields_of(hint.cls) is None:
        return None
    if value.get("$lg") not in _RECORD_TAGS:
        return hint.cls
    cls = type(_read(value))
    return cls if hint.cls in cls.__mro__ else None


def _members_of(cls: Any, fields: JsonObject, members: dict[str, Changed], path: Path) -> JsonObject:
    hints = fields_of(cls) or {}
    added = [name for name, changed in members.items() if not changed and name in fields]
    check_keys(cls, added, [name for name in members if name not in fields], path)
    edited = dict(fields)
    for name in [name for name in members if name in fields]:
        try:
            edited[name] = _conformed(hints.get(name, Any), fields[name], members[name], (*path, name))
        except MismatchError:
            # A state is validated on its way to each node, so a key may hold any form that its validator takes.
            is_raw = not path and "members" not in members[name] and reads_raw_input(cls, name)
            if not is_raw or _objection(cls, edited, name, path):
                raise
        if "members" not in members[name] and (objection := _objection(cls, edited, name, path)):
            before = members[name].get("before")
            if before is None or not _objection(cls, edited | {name: before}, name, path):
                raise objection
    return edited


def _objection(cls: Any, fields: JsonObject, name: str, path: Path) -> MismatchError | None:
    """What a model's validators say to one field. They get copies, and what they return is dropped."""
    if not issubclass(cls, BaseModel) or name not in cls.model_fields:
        return None
    decorators = cls.__pydantic_decorators__
    if not (decorators.field_validators or decorators.model_validators or cls.model_fields[name].metadata):
        return None
    live = {key: _read(item) for key, item in fields.items()}
    with suppress(Exception):
        try:
            cls.__pydantic_validator__.validate_assignment(cls.model_construct(**live), name, copy.copy(live[name]))
        except ValidationError as error:
            for each in error.errors():
                if not each["type"].startswith("frozen"):
                    return MismatchError((*path, *(each["loc"] or [name])), each["msg"])
    return None


def _with_declared_keys(hint: Hint, value: Json, members: dict[str, Changed], path: Path) -> Json:
    """An added key is a text so far."""
    if parse(hint.arguments[0]).cls in (None, str):
        return value
    live = Reader({}).read(value)
    added = {key for key in live if isinstance(key, str) and members.get(key) == {}}
    if not added:
        return value
    entries = [(build_key(hint.arguments[0], key, (*path, key)) if key in added else key, live[key]) for key in live]
    live.clear()
    for key, item in entries:
        live[key] = item
    return write_inline(live)
