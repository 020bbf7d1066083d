"""Chooses how an object of NumPy or pandas is written, and keeps copies of those that cannot be."""

import secrets
import threading
from contextlib import suppress
from typing import Any

from ..link.wire import JsonObject
from ..protocol import TOO_LARGE
from .arrays import Parts, is_instance, same_arrays, write_array, write_array_scalar
from .tables import same_tables, write_cell, write_column, write_index, write_table
from .watch import Watch

_MOST_KEPT_BYTES = 1_000_000_000

_lock = threading.Lock()
# By handle, the least recently seen first.
_kept: dict[str, Any] = {}


def write_data_object(value: Any, parts: Parts, watch: Watch, room: int) -> JsonObject | None:
    """`None` for a value of another kind."""
    if is_instance(value, "numpy", "generic"):
        return write_array_scalar(value, parts)
    if is_instance(value, "numpy", "ndarray") or is_instance(value, "pandas", "DataFrame", "Series"):
        return _changeable(value, parts, watch, room) if _size(value) <= _MOST_KEPT_BYTES else None
    if not type(value).__module__.startswith("pandas"):
        return None
    if is_instance(value, "pandas", "Index"):
        names = [*value.names]
        watch.check(lambda: [*value.names] == names)
        return write_index(value, parts)
    if is_instance(value, "pandas.api.extensions", "ExtensionArray"):
        watch.is_blind = True
        return write_column(value, parts)
    return write_cell(value, parts)


def _changeable(value: Any, parts: Parts, watch: Watch, room: int) -> JsonObject:
    is_array = is_instance(value, "numpy", "ndarray")
    copied = value.copy(order="K") if is_array else value.copy()
    watch.check(lambda: _same(value, copied))
    watch.copied_size += _size(value)
    cls = type(value)
    # Base64 takes four characters for three bytes.
    size = _size(value) * 4 // 3
    is_too_large = size > room
    is_subclass = not cls.__module__.startswith(("numpy", "pandas")) or (is_array and cls.__name__ != "ndarray")
    if not is_too_large and not is_subclass:
        with suppress(TypeError):
            return write_array(copied, parts) if is_array else write_table(copied, parts)
    label = TOO_LARGE if is_too_large else cls.__name__
    shape = " x ".join(map(str, value.shape))
    meta = {"handle": _keep(copied), "text": f"<{cls.__name__} of {shape}>"}
    tag = {"$lg": "kept", "label": label, "value": meta["text"], "lossy": True, "meta": meta}
    return {**tag, "size": size} if is_too_large else tag


def _size(value: Any) -> int:
    if is_instance(value, "numpy", "ndarray"):
        return int(value.nbytes)
    usage = value.memory_usage(index=False)
    return int(usage.sum() if value.ndim == 2 else usage) + 8 * len(value)


def _same(first: Any, second: Any) -> bool:
    if type(first) is not type(second) or first.shape != second.shape:
        return False
    return same_arrays(first, second) if is_instance(first, "numpy", "ndarray") else same_tables(first, second)


def _keep(copied: object) -> str:
    """No node ever gets this copy, so a rewind finds it as it was."""
    with _lock:
        handle = next((handle for handle in reversed(_kept) if _same(_kept[handle], copied)), secrets.token_hex(8))
        _kept[handle] = _kept.pop(handle, copied)
        while sum(map(_size, _kept.values())) > _MOST_KEPT_BYTES:
            del _kept[next(iter(_kept))]
        return handle


def read_kept(content: object, meta: JsonObject) -> object:
    """Raises `KeyError` for a copy that has made room for newer ones, or is another process's."""
    return _kept[meta["handle"]].copy() if content == meta["text"] else content
