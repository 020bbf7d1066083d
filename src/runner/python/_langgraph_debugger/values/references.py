"""How a written value points at a class or at a live object, and finds it again."""

import inspect
import itertools
import os
import sys
import threading
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NoReturn
from weakref import WeakValueDictionary

from langchain_core.runnables import Runnable

from ..link.wire import JsonObject
from ..user_code import is_user_module
from .secret_texts import is_secret

_LONGEST_DESCRIPTION = 500


@dataclass(eq=False)
class Handled:
    value: object
    tag: JsonObject


_process = os.urandom(4).hex()
_serials = itertools.count()
_lock = threading.RLock()
_by_id: "WeakValueDictionary[int, Handled]" = WeakValueDictionary()
_by_handle: "WeakValueDictionary[str, Handled]" = WeakValueDictionary()
_for_good: set[Handled] = set()
# What keeps the values that get a handle. An application's call has its own, so that they go when it does.
keeper: ContextVar[set[Handled]] = ContextVar("langgraph_debugger_keeper")


def opaque(value: object, excess: str = "") -> JsonObject:
    """The tag of a value that cannot be written down. The value stays in this process, for the tag to find.

    `excess` names the limit that it is past. Such a value is not printed either.
    """
    with _lock:
        # One tag for its life: a lock that is taken or a client that counts its calls has not changed the state.
        if (handled := _by_id.get(id(value))) is None:
            handle = f"{_process}-{next(_serials)}"
            tag = {
                "$lg": "opaque",
                "value": f"<{excess}>" if excess else _describe(value),
                "label": excess or type(value).__name__,
                "lossy": True,
                "meta": {"handle": handle},
            }
            handled = _by_id[id(value)] = _by_handle[handle] = Handled(value, tag)
        keeper.get(_for_good).add(handled)
        return handled.tag


def _describe(value: object) -> str:
    brief = f"<{type(value).__name__}>"
    # A model prints its headers, and a text is left unwritten only where it may be a key.
    if isinstance(value, Runnable | str):
        return brief
    try:
        text = repr(value)
    except Exception:
        return brief
    if is_secret(text):
        return brief
    return text if len(text) <= _LONGEST_DESCRIPTION else f"{text[:_LONGEST_DESCRIPTION]}…"


def is_description(content: object, meta: JsonObject) -> bool:
    """False once an edit has replaced an opaque value."""
    live = _by_handle.get(meta["handle"])
    return isinstance(content, str) if live is None else content == live.tag["value"]


def live_object(meta: JsonObject) -> object:
    """Raises `KeyError` for a handle of another process."""
    return _by_handle[meta["handle"]].value


def class_tag(tag: str, cls: type, meta: JsonObject | None = None) -> JsonObject:
    """The tag of an instance, without its content. It is lossy if the class has no name in its module."""
    name = f"{cls.__module__}:{cls.__qualname__}"
    if _named_class(name) is cls:
        return {"$lg": tag, "label": cls.__name__, "meta": {"class": name, **(meta or {})}}
    return {"$lg": tag, "label": cls.__name__, "lossy": True, "meta": {**opaque(cls)["meta"], **(meta or {})}}


def find_class(meta: JsonObject, *bases: type) -> type:
    """Raises `LookupError` unless the class is here and of the expected kind: a stored value must not choose code."""
    cls = _named_class(meta["class"]) if "class" in meta else live_object(meta)
    if not isinstance(cls, type) or not issubclass(cls, bases):
        raise LookupError(meta)
    return cls


def _named_class(name: str) -> object:
    """Imports nothing, not even through a module's `__getattr__`."""
    module, _, path = name.partition(":")
    found: object = sys.modules.get(module)
    for part in path.split("."):
        found = inspect.getattr_static(found, part, None)
    return found


def is_plain_class(cls: type) -> bool:
    """The user's own, with all of its data in attributes. A library's objects are left shut: clients hold keys."""
    return cls is not object and all(
        base.__module__ in ("abc", "typing") or is_user_module(sys.modules.get(base.__module__))
        for base in cls.__mro__[:-1]
    )


def slots_of(cls: type) -> list[str]:
    """As they are stored: a private one has its class's name in front."""
    members = [item for base in reversed(cls.__mro__) if "__slots__" in vars(base) for item in vars(base).items()]
    names = [name for name, member in members if inspect.ismemberdescriptor(member) and not name.startswith("__")]
    declared = [name for name in getattr(cls, "__dataclass_fields__", ()) if name in names]
    return [*dict.fromkeys(declared + names)]


class Unrestored:
    """Stands where a value could not be rebuilt. It is written back as it was read, so the thread loses nothing."""

    def __init__(self, tag: JsonObject, fields: dict[str, object]) -> None:
        self.__dict__.update(fields, _stored_tag=tag)

    def __getattr__(self, name: str) -> object:
        raise AttributeError(self._complaint())

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError(self._complaint())

    __call__ = __getitem__ = __enter__ = __exit__ = _refuse

    def _complaint(self) -> str:
        return (
            f"A checkpoint could not restore this {self._label()}. "
            "Rewind to before the node that made it, and run from there."
        )

    def __repr__(self) -> str:
        return f"<{self._label()}, not restored>"

    def _label(self) -> str:
        return str(vars(self).get("_stored_tag", {}).get("label", "value"))
