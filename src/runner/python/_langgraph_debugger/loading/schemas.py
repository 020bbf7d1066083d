"""The JSON Schemas of a graph's input and context. One that cannot be read never blocks a run."""

import json
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, get_type_hints

from langgraph.graph import add_messages
from pydantic import TypeAdapter

from ..instrument.internals.graphs import Graph
from ..link.wire import JsonObject, json_bytes


def input_schema_of(graph: Graph) -> JsonObject | None:
    input_type = getattr(getattr(graph, "builder", None), "input_schema", None)
    input_schema = _attempt(graph.get_input_jsonschema) or _attempt(lambda: _by_field(input_type))
    if input_schema:
        _name_by_fields(input_schema, input_type)
    for key, field in (input_schema or {}).get("properties", {}).items():
        if _holds_messages(graph.channels.get(key)):
            field["langgraph_type"] = "messages"
    return input_schema


def context_schema_of(graph: Graph) -> JsonObject | None:
    return _attempt(graph.get_context_jsonschema) or _attempt(lambda: _by_field(graph.context_schema))


def _name_by_fields(schema: JsonObject, cls: Any) -> None:
    """Pydantic's schema has the aliases, and LangGraph drops every key of an input that is not a field's own name."""
    fields = getattr(cls, "model_fields", {})
    names = {_alias_of(field): name for name, field in fields.items()} | {name: name for name in fields}
    if "properties" in schema:
        schema["properties"] = {names.get(key, key): field for key, field in schema["properties"].items()}
    if "required" in schema:
        schema["required"] = [names.get(key, key) for key in schema["required"]]


def _alias_of(field: Any) -> object:
    alias = field.validation_alias
    choices = getattr(alias, "choices", [alias])
    return next((choice for choice in choices if isinstance(choice, str)), None)


def _holds_messages(channel: object) -> bool:
    """Only with a reducer that turns a role and a text into a message, which is what the composer sends."""
    reducer = getattr(channel, "operator", None)
    return getattr(getattr(reducer, "func", reducer), "__module__", None) == add_messages.__module__


def _attempt(read: Callable[[], JsonObject | None]) -> JsonObject | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # A default may be something that JSON lacks.
            schema: JsonObject | None = json.loads(json_bytes(read()))
            return schema
    except Exception:
        return None


def _by_field(cls: Any) -> JsonObject | None:
    """Pydantic refuses the whole class for one field of an arbitrary type, and `typing.TypedDict` before 3.12."""
    hints = get_type_hints(cls) if isinstance(cls, type) else {}
    names = getattr(cls, "model_fields", hints)
    properties, definitions = {}, {}
    for name in names:
        schema = _attempt(partial(_schema_of, hints[name])) or {}
        definitions.update(schema.pop("$defs", {}))
        properties[name] = schema
    return {"type": "object", "properties": properties, "$defs": definitions} if properties else None


def _schema_of(hint: Any) -> JsonObject:
    return TypeAdapter(hint).json_schema()
