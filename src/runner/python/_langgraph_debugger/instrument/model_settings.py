"""Reads a model's fields and a call's parameters as plain data, the same in every process."""

import weakref
from collections.abc import Mapping
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from ..link.wire import Json, JsonObject
from ..values.writer import write_inline

_AS_THEY_ARE = (str, bool, type(None))

# By the model's `id`, as first seen: a model that counts its calls is still the same model.
_setups: dict[int, JsonObject] = {}


def setup_of(model: BaseChatModel) -> JsonObject:
    if id(model) not in _setups:
        fields = plain_settings({name: getattr(model, name, None) for name in type(model).model_fields})
        _setups[id(model)] = {"class": type(model).__qualname__, "fields": fields}
        weakref.finalize(model, _setups.pop, id(model), None)
    return _setups[id(model)]


def parameters_of(model: BaseChatModel, options: dict[str, Any]) -> JsonObject:
    return plain_settings({**model._get_invocation_params(**options), **options})


def plain_settings(settings: Mapping[str, Any]) -> JsonObject:
    return {
        str(name): value if type(value) in _AS_THEY_ARE else _stable(write_inline(_with_schemas(value)))
        for name, value in settings.items()
    }


def _with_schemas(value: Any) -> Any:
    if isinstance(value, type) and issubclass(value, BaseModel):
        return convert_to_openai_tool(value)
    if isinstance(value, list | tuple):
        return [*map(_with_schemas, value)]
    return {name: _with_schemas(item) for name, item in value.items()} if isinstance(value, dict) else value


def _stable(value: Json) -> Json:
    """Without handles, and the addresses in an opaque value's text."""
    if isinstance(value, list):
        return [*map(_stable, value)]
    if not isinstance(value, dict):
        return value
    if "$lg" not in value:
        return {name: _stable(item) for name, item in value.items()}
    if "fields" in value:
        return {name: _stable(item) for name, item in value["fields"].items()}
    return value["label"] if value["$lg"] == "opaque" else _stable(value.get("value"))
