"""Builds a value of a declared type from what a person typed."""

import copy
import inspect
from collections import abc, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any

from pydantic import BaseModel, PydanticUserError, TypeAdapter, ValidationError

from .hints import Hint, fields_of, is_typed_dict, item_hint, name_of, parse, required_of
from .scalars import LARGEST_EXACT_INTEGER, TEXT_TYPES

Path = tuple[str | int, ...]

_COLLECTIONS = (list, tuple, set, frozenset, deque)
_ABSTRACT_COLLECTIONS = (abc.Sequence, abc.MutableSequence, abc.Set, abc.MutableSet, abc.Collection, abc.Iterable)


class MismatchError(Exception):
    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


def is_collection(hint: Hint) -> bool:
    return hint.cls in _COLLECTIONS or hint.cls in _ABSTRACT_COLLECTIONS


def expected(hint: Hint, path: Path) -> MismatchError:
    return MismatchError(path, f"expected {name_of(hint)}")


def build(declared: object, value: object, path: Path) -> object:
    """The very same value if it has the type already."""
    hint = parse(declared)
    built = _built(hint, value, path)
    check_constraints(hint, built, path)
    return built


def check_constraints(hint: Hint, value: object, path: Path) -> None:
    if hint.constraints and hint.cls and value is not None:
        constrained: Any = Annotated[(Any, *hint.constraints)]
        with _validating(path), suppress(TypeError):
            TypeAdapter(constrained).validate_python(value)


def _built(hint: Hint, value: object, path: Path) -> object:
    if hint.cls is None:
        return value
    if hint.is_union:
        return first_fit(hint, value, path, lambda option: build(option, value, path))
    if not isinstance(hint.cls, type):
        for option in hint.arguments:
            plain = option.value if isinstance(option, Enum) else option
            if value in (option, plain) and isinstance(value, bool) == isinstance(plain, bool):
                return option
        raise expected(hint, path)
    if (fields := fields_of(hint.cls)) is not None:
        return _record(hint, fields, value, path)
    if is_collection(hint):
        return _collection(hint, value, path)
    if hint.is_a(abc.Mapping):
        return _mapping(hint, value, path)
    return _scalar(hint, value, path)


def first_fit(union: Hint, value: object, path: Path, attempt: Callable[[Any], Any]) -> Any:
    """An option that the value is as it stands comes before one that it can be made."""
    fits, failures = [], []
    for option in union.arguments:
        try:
            fits.append(attempt(option))
        except MismatchError as failure:
            failures.append(failure)
    if fits:
        return value if any(fit is value for fit in fits) else fits[0]
    telling = [each for each in failures if each.path != path or not str(each).startswith("expected")]
    raise max(telling, key=lambda each: len(each.path)) if telling else expected(union, path)


def _scalar(hint: Hint, value: object, path: Path) -> object:
    cls = hint.cls
    if isinstance(value, cls) and (cls is bool or not isinstance(value, bool)):
        return value
    if hint.is_a(Enum):
        with suppress(Exception):
            return cls[value] if isinstance(value, str) and value not in [each.value for each in cls] else cls(value)
        raise MismatchError(path, f"expected one of {', '.join(repr(each.value) for each in cls)}")
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    if cls in (int, float):
        fits = is_number or _is_shown_as_text(value)
    elif cls in (str, bool, type(None)):
        fits = False
    elif hint.is_a(Decimal, timedelta):
        fits = is_number or isinstance(value, str)
    elif hint.is_a(date, time, bytes, *TEXT_TYPES):
        fits = isinstance(value, str)
    else:
        # JSON cannot say how to make one, so it is as it was typed.
        return value
    if cls is timedelta and isinstance(value, dict):
        with suppress(TypeError, OverflowError):
            return timedelta(**value)
    if not fits:
        raise expected(hint, path)
    with _validating(path), suppress(PydanticUserError):
        return TypeAdapter(cls).validate_python(value)
    return value


def _is_shown_as_text(value: object) -> bool:
    """The numbers that JSON cannot hold."""
    with suppress(ValueError):
        return isinstance(value, str) and not abs(float(value)) <= LARGEST_EXACT_INTEGER
    return False


def check_length(hint: Hint, length: int, path: Path) -> None:
    if hint.cls is tuple and hint.arguments and ... not in hint.arguments and length != len(hint.arguments):
        raise MismatchError(path, f"the tuple has {len(hint.arguments)} items")


def _collection(hint: Hint, value: object, path: Path) -> object:
    if not isinstance(value, _COLLECTIONS):
        raise expected(hint, path)
    check_length(hint, len(value), path)
    items = [build(item_hint(hint, at), item, (*path, at)) for at, item in enumerate(value)]
    if isinstance(value, hint.cls) and all(item is old for item, old in zip(items, value, strict=True)):
        return value
    cls = hint.cls if hint.cls in _COLLECTIONS else set if hint.is_a(abc.Set) else list
    try:
        return cls(items)
    except TypeError as error:
        raise MismatchError(path, f"a set cannot hold this ({error})") from None


def build_key(declared: object, key: object, path: Path) -> object:
    """JSON has only texts as keys."""
    try:
        return build(declared, key, path)
    except MismatchError:
        for read in (int, float):
            with suppress(ValueError, MismatchError):
                return build(declared, read(str(key)), path)
        raise


def _mapping(hint: Hint, value: object, path: Path) -> object:
    if not isinstance(value, dict):
        raise expected(hint, path)
    keys, members = (*hint.arguments, Any, Any)[:2]
    built = {build_key(keys, key, (*path, key)): build(members, item, (*path, key)) for key, item in value.items()}
    # A `defaultdict` is no use without its factory, which no hint gives.
    if isinstance(value, hint.cls) or hint.is_a(defaultdict) or hint.cls.__module__ != "collections":
        return _like(value, built)
    return hint.cls(built)


def _like(value: dict[Any, Any], built: dict[Any, Any]) -> dict[Any, Any]:
    return value if all(key in value and value[key] is item for key, item in built.items()) else built


def check_keys(cls: Any, added: abc.Iterable[str], missing: abc.Iterable[str], path: Path) -> None:
    """A TypedDict may have more keys. A model would drop one without a word."""
    names = fields_of(cls) or {}
    is_open = is_typed_dict(cls) or getattr(cls, "model_config", {}).get("extra") == "allow"
    for name in added:
        if name not in names and not is_open:
            raise MismatchError((*path, name), f"{cls.__name__} has only the fields {', '.join(names)}")
    for name in missing:
        if name in required_of(cls):
            raise MismatchError((*path, name), f"{cls.__name__} requires this field")


def _record(hint: Hint, fields: dict[str, object], value: object, path: Path) -> object:
    cls = hint.cls
    if not is_typed_dict(cls) and isinstance(value, cls):
        return value
    if issubclass(cls, BaseModel):
        return _model(cls, fields, value, path)
    if issubclass(cls, tuple) and isinstance(value, list) and len(value) <= len(fields):
        value = dict(zip(fields, value, strict=False))
    if not isinstance(value, dict):
        raise expected(hint, path)
    built = _members(cls, fields, value, path)
    if is_typed_dict(cls):
        return _like(value, built)
    with _validating(path):
        accepted = inspect.signature(cls).parameters
        made = cls(**{name: item for name, item in built.items() if name in accepted})
        for name in built.keys() - accepted.keys():
            object.__setattr__(made, name, built[name])
        return made


def _members(cls: Any, fields: dict[str, object], value: dict[str, Any], path: Path) -> dict[str, Any]:
    check_keys(cls, value, [name for name in fields if name not in value], path)
    return {name: build(fields.get(name, Any), item, (*path, name)) for name, item in value.items()}


def reads_raw_input(cls: Any, field: str | None = None) -> bool:
    """A model whose own code takes other forms than those of its hints, for that field or for any."""
    if not issubclass(cls, BaseModel):
        return False
    decorators = cls.__pydantic_decorators__
    of_field = [
        each for each in decorators.field_validators.values() if not field or {field, "*"} & {*each.info.fields}
    ]
    validators = [*of_field, *decorators.model_validators.values()]
    return cls.__pydantic_root_model__ or any(each.info.mode != "after" for each in validators)


def _model(cls: Any, fields: dict[str, object], value: Any, path: Path) -> object:
    """People see the fields' names, and the model reads their aliases."""
    aliases = {name: each.validation_alias for name, each in cls.model_fields.items()}
    aliases = {name: alias for name, alias in aliases.items() if isinstance(alias, str)}
    if isinstance(value, dict):
        names = {alias: name for name, alias in aliases.items() if alias not in fields}
        value = {names.get(key, key): item for key, item in value.items()}
        value = copy.deepcopy(value) if reads_raw_input(cls) else _members(cls, fields, value, path)
        value = {aliases.get(name, name): item for name, item in value.items()}
    elif not reads_raw_input(cls):
        raise expected(Hint(cls), path)
    with _validating(path):
        return cls.model_validate(value)


@contextmanager
def _validating(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        raise MismatchError((*path, *first["loc"]), first["msg"]) from None
    except (ValueError, AssertionError) as error:
        raise MismatchError(path, str(error) or type(error).__name__) from None
