"""The values that a Pydantic model or a dataclass gives the state keys that nothing has written."""

import dataclasses
from typing import Any

from pydantic import BaseModel

from ...link.wire import Json
from ...values.glance import glance_at, only_named
from ...values.writer import DEFAULT_FACTORIES


def defaults_of(graph: Any) -> dict[str, Json]:
    schema = getattr(getattr(graph, "builder", None), "state_schema", None)
    if isinstance(schema, type) and issubclass(schema, BaseModel):
        fields = schema.model_fields.items()
        return {name: _shown(field.default, field.default_factory) for name, field in fields if not field.is_required()}
    if not dataclasses.is_dataclass(schema):
        return {}
    return {
        field.name: _shown(
            field.default, None if field.default_factory is dataclasses.MISSING else field.default_factory
        )
        for field in dataclasses.fields(schema)
        if field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING
    }


def _shown(default: object, factory: Any) -> Json:
    """A factory of the user's is not called, as it may count or take the time."""
    if factory is None:
        return glance_at(default)
    if factory in DEFAULT_FACTORIES.values():
        return glance_at(factory())
    return only_named(f"made by {getattr(factory, '__name__', 'a factory')} for each node")
