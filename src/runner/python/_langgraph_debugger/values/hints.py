"""Takes type hints apart."""

import dataclasses
import sys
import types
import typing
from collections import abc
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import annotated_types
import typing_extensions
from langchain_core.messages import BaseMessage
from pydantic import BaseModel
from pydantic.fields import FieldInfo

_QUALIFIERS = {
    getattr(module, name, ...)
    for module in (typing, typing_extensions)
    for name in ("Required", "NotRequired", "ReadOnly", "Final")
}


class Hint(NamedTuple):
    """`cls` is `None` for what is not judged: `Any`, a type variable, a name that cannot be resolved, a message."""

    cls: Any
    arguments: tuple[Any, ...] = ()
    # Such as `Field(ge=0)`. Reducers and validators are left out.
    constraints: tuple[object, ...] = ()

    @property
    def is_union(self) -> bool:
        return self.cls in (typing.Union, types.UnionType)

    def is_a(self, *bases: type) -> bool:
        return isinstance(self.cls, type) and any(issubclass(self.cls, base) for base in bases)


def parse(hint: Any) -> Hint:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        inner = parse(arguments[0])
        return inner._replace(constraints=inner.constraints + _constraints(arguments[1:]))
    if origin in _QUALIFIERS:
        return parse(arguments[0])
    if type(hint).__name__ in ("TypeAliasType", "NewType"):
        return parse(hint.__supertype__ if hasattr(hint, "__supertype__") else hint.__value__)
    parsed = Hint(origin or (type(None) if hint is None else hint), arguments)
    if parsed.is_union or origin in (typing.Literal, typing_extensions.Literal):
        return parsed
    is_judged = isinstance(parsed.cls, type) and parsed.cls not in (Any, object) and not parsed.is_a(BaseMessage)
    return parsed if is_judged and not getattr(parsed.cls, "_is_protocol", False) else Hint(None)


def _constraints(metadata: abc.Iterable[object]) -> tuple[object, ...]:
    flat = [part for each in metadata for part in (each.metadata if isinstance(each, FieldInfo) else [each])]
    return tuple(
        each for each in flat if isinstance(each, annotated_types.BaseMetadata | annotated_types.GroupedMetadata)
    )


def fields_of(cls: Any) -> dict[str, Any] | None:
    """The hints of a model, a dataclass, a TypedDict or a named tuple."""
    if not isinstance(cls, type):
        return None
    if issubclass(cls, BaseModel):
        return {name: field.rebuild_annotation() for name, field in cls.model_fields.items()}
    if dataclasses.is_dataclass(cls):
        names: Any = [field.name for field in dataclasses.fields(cls)]
    elif is_typed_dict(cls):
        names = cls.__annotations__
    elif issubclass(cls, tuple) and hasattr(cls, "_fields"):
        names = cls._fields
    else:
        return None
    return {name: _hint_of(cls, name) for name in names}


def _hint_of(cls: type, name: str) -> Any:
    """One by one, as a name that is imported only for the type checker makes `get_type_hints` refuse the class."""
    for base in cls.__mro__:
        with suppress(Exception):
            holder = types.SimpleNamespace(__annotations__={name: base.__annotations__[name]})
            names = {**vars(sys.modules[base.__module__]), cls.__name__: cls}
            return typing_extensions.get_type_hints(holder, names, include_extras=True)[name]
    return Any


def is_typed_dict(cls: Any) -> bool:
    return typing_extensions.is_typeddict(cls)


def required_of(cls: Any) -> set[str]:
    if issubclass(cls, BaseModel):
        return {name for name, field in cls.model_fields.items() if field.is_required()}
    if dataclasses.is_dataclass(cls):
        fields = dataclasses.fields(cls)
        return {each.name for each in fields if each.init and each.default is each.default_factory}
    if not is_typed_dict(cls):
        return {*cls._fields} - {*cls._field_defaults}
    # `__required_keys__` misses a `NotRequired` in a postponed annotation.
    return {name for name in cls.__required_keys__ if "NotRequired[" not in repr(cls.__annotations__[name])}


def item_hint(hint: Hint, index: int) -> Any:
    if hint.is_a(tuple) and ... not in hint.arguments:
        return hint.arguments[index] if index < len(hint.arguments) else Any
    return hint.arguments[0] if hint.arguments else Any


def name_of(hint: Hint) -> str:
    if hint.is_union:
        return " or ".join(name_of(parse(option)) for option in hint.arguments)
    if not isinstance(hint.cls, type):
        return "one of " + ", ".join(map(repr, hint.arguments)) if hint.cls else "anything"
    return "null" if hint.cls is type(None) else hint.cls.__name__
