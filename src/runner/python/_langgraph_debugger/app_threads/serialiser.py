"""Reads the bytes of a checkpoints file. LangGraph's serialiser imports and calls whatever they name."""

import dataclasses
import importlib
import inspect
import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Sequence
from enum import Enum
from typing import Any

import ormsgpack
from langchain_core.runnables import Runnable
from langgraph.checkpoint.serde.base import SerializerProtocol

from ..errors import UserError
from .script_classes import script_class

_OPTIONS = ormsgpack.OPT_NON_STR_KEYS
_INERT_TYPES = ("null", "bytes", "bytearray")
# LangGraph's extension codes up to here hold a module, a name in it and an argument.
_LAST_NAMING_CODE = 5
# A NumPy array, and a delta channel's whole value.
_CONTAINER_CODES = (6, 7)
_METHOD_CODE = 3

_STANDARD = {
    "builtins": "set frozenset bytes bytearray",
    "collections": "deque",
    "datetime": "datetime date time timedelta timezone",
    "decimal": "Decimal",
    "ipaddress": "IPv4Address IPv4Interface IPv4Network IPv6Address IPv6Interface IPv6Network",
    "pathlib": "Path PosixPath WindowsPath",
    "pathlib._local": "Path PosixPath WindowsPath",
    "re": "compile",
    "uuid": "UUID",
    "zoneinfo": "ZoneInfo",
    "pydantic.types": "SecretStr SecretBytes",
    "langgraph.types": "Send",
    "langgraph.store.base": "Item SearchItem",
}
_METHODS = (("datetime", "fromisoformat"), ("builtins", "fromhex"))
_FROM_HEX = ("bytes", "bytearray")
_TYPES, _OLD_TYPES = "langgraph.types", "langgraph.constants"
# By the last part of the path that LangChain's own JSON gives a class.
_LANGCHAIN_MODULES = {
    "messages": "langchain_core.messages",
    "document": "langchain_core.documents",
    "agent": "langchain_core.agents",
}
# LangChain imports these only when they are first used.
_DATA_MODULES = ("langchain_core.messages", "langchain_core.documents", "langchain_core.agents")


class GuardedSerialiser:
    """Lets the application's serialiser build data classes that are loaded already, and nothing else."""

    def __init__(self, serde: SerializerProtocol) -> None:
        self._serde = serde
        self.refused: list[str] = []

    def dump(self, value: object) -> tuple[str, str]:
        kind, data = self._serde.dumps_typed(value)
        return kind, b64encode(data).decode()

    def load(self, serialised: Sequence[str]) -> Any:
        kind, data = serialised[0], b64decode(serialised[1])
        serde: Any = self._serde
        if "+" in kind and hasattr(serde, "cipher"):
            kind, cipher_name = kind.split("+", 1)
            serde, data = serde.serde, serde.cipher.decrypt(cipher_name, data)
        if kind == "json":
            return json.loads(data, object_hook=self._revived)
        if kind == "msgpack":
            data = self._checked(data)[1]
        elif kind not in _INERT_TYPES:
            raise UserError(f'it holds a value as "{kind}", which only importing from "graph" can read')
        return serde.loads_typed((kind, data))

    def _checked(self, data: bytes) -> tuple[Any, bytes]:
        """The content with nothing built, and its bytes with plain data in place of what is refused."""
        before = len(self.refused)
        content = ormsgpack.unpackb(data, ext_hook=self._check_extension, option=_OPTIONS)
        return content, data if len(self.refused) == before else ormsgpack.packb(content, option=_OPTIONS)

    def _check_extension(self, code: int, data: bytes) -> Any:
        parts, data = self._checked(data)
        if code in _CONTAINER_CODES:
            return ormsgpack.Ext(code, data)
        if code > _LAST_NAMING_CODE:
            self.refused.append(f"a value with the msgpack code {code}")
            return parts
        module, name, argument, *method = parts
        if module == _OLD_TYPES:
            module, data = _TYPES, ormsgpack.packb([_TYPES, *parts[1:]], option=_OPTIONS)
        is_allowed = self._allows(module, name, method[0] if code == _METHOD_CODE else None)
        return ormsgpack.Ext(code, data) if is_allowed else argument

    def _revived(self, value: dict[str, Any]) -> Any:
        """As LangGraph wrote until September 2024. Its own reader has since stopped building most of these."""
        if value.get("lc") not in (1, 2) or value.get("type") != "constructor" or not value.get("id"):
            return value
        *path, name = value["id"]
        arguments, fields = value.get("args") or [], value.get("kwargs") or {}
        module = ".".join(path)
        if value["lc"] == 1:
            module = _LANGCHAIN_MODULES.get(path[-1] if path else "", module)
        module = _TYPES if module == _OLD_TYPES else module
        # A list of methods is a Pydantic model's: its constructor, and then ways around its validation.
        method = value["method"] if isinstance(value.get("method"), str) else None
        if name.endswith(("Error", "Exception")) and not fields:
            return f"{name}({', '.join(map(repr, arguments))})"
        if self._allows(module, name, method):
            cls: Any = getattr(importlib.import_module(module), name) if module in _STANDARD else _loaded(module, name)
            try:
                return (getattr(cls, method) if method else cls)(*arguments, **fields)
            except Exception:
                self.refused.append(f"a {module}.{name} that no longer fits its class")
        return fields or (arguments[0] if len(arguments) == 1 else arguments)

    def _allows(self, module: str, name: str, method: str | None) -> bool:
        is_standard = name in _STANDARD.get(module, "").split()
        if method:
            is_allowed = (module, method) in _METHODS and is_standard
        else:
            is_allowed = (is_standard and name not in _FROM_HEX) or _is_data_class(_loaded(module, name))
        if not is_allowed:
            self.refused.append(f"{module}.{name}, which is no data class that the graph's code has loaded")
        return is_allowed


def _loaded(module: str, name: str) -> object:
    if module == "__main__":
        return script_class(name)
    if module.startswith(_DATA_MODULES):
        try:
            return getattr(importlib.import_module(module), name, None)
        except ImportError:
            return None
    return inspect.getattr_static(sys.modules.get(module), name, None)


def _is_data_class(cls: object) -> bool:
    """A model or a tool is a Pydantic model too, and building one may open a file or a connection."""
    if not isinstance(cls, type) or issubclass(cls, Runnable):
        return False
    bases = {base.__name__ for base in cls.__mro__ if base.__module__.startswith("pydantic")}
    is_model = "BaseModel" in bases and "BaseSettings" not in bases
    return is_model or dataclasses.is_dataclass(cls) or issubclass(cls, Enum | tuple)
