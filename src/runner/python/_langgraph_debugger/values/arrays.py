"""NumPy's arrays and scalars. NumPy is imported only to rebuild one, as LangGraph's own serialiser does."""

import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

from ..link.wire import Json, JsonObject


class Parts(Protocol):
    """Writes the members of an array or a table."""

    def write(self, value: object) -> Json: ...

    def charge(self, size: int) -> None: ...


# The types that the host can read from their bytes. See `Packed` in protocol/values.ts.
_PACKED = {"bool", "float32", "float64", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))}


def numpy() -> Any:
    return library("numpy")


def library(name: str) -> Any:
    """A graph may import it only inside a node, which a reloaded process has not run."""
    try:
        return import_module(name)
    except ImportError as error:
        raise LookupError(name) from error


def is_instance(value: object, module: str, *names: str) -> bool:
    """Imports nothing: where the module is not loaded, no value is of its classes."""
    loaded = sys.modules.get(module)
    return loaded is not None and any(isinstance(value, getattr(loaded, name, ())) for name in names)


def same_arrays(first: Any, second: Any) -> bool:
    """By their bytes, so that `-0.0` is not `0.0` and `nan` is itself. An object's bytes are its address."""
    if (type(first), first.dtype, first.shape) != (type(second), second.dtype, second.shape):
        return False
    if first.dtype.kind == "T":
        return bool(first.tolist() == second.tolist())
    return bool(first.tobytes() == second.tobytes())


def write_array(array: Any, parts: Parts) -> JsonObject:
    meta = {"dtype": _dtype_form(array.dtype), "shape": [*array.shape]}
    if array.flags.f_contiguous and not array.flags.c_contiguous:
        meta["order"] = "F"
    if array.dtype.name in _PACKED and array.ndim:
        data = b64encode(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()).decode()
        parts.charge(len(data))
        content = {"$lg": "packed", "type": array.dtype.name, "shape": [*array.shape], "base64": data}
    else:
        content = parts.write(cells_of(array))
    return {"$lg": "ndarray", "label": "ndarray", "cells": str(array.dtype), "value": content, "meta": meta}


def write_array_scalar(scalar: Any, parts: Parts) -> JsonObject:
    meta = {"dtype": _dtype_form(scalar.dtype), "shape": []}
    content = parts.write(cells_of(numpy().asarray(scalar)))
    return {"$lg": "numpy-scalar", "label": type(scalar).__name__, "value": content, "meta": meta}


def cells_of(array: Any) -> object:
    """Python's own values would lose nanoseconds, and a long double's digits."""
    if array.dtype.kind == "M" or array.dtype.char in "gG":
        return array.astype(str).tolist()
    return (array.astype("int64") if array.dtype.kind == "m" else array).tolist()


def _dtype_form(dtype: Any) -> Json:
    if dtype.names:
        return [[name, _dtype_form(dtype[name].base), [*dtype[name].shape]] for name in dtype.names]
    return "T" if dtype.kind == "T" else dtype.str


def _dtype(form: Json) -> Any:
    if isinstance(form, str):
        return numpy().dtype(form)
    return numpy().dtype([(name, _dtype(inner), tuple(shape)) for name, inner, shape in form])


def read_packed(tag: JsonObject) -> object:
    if tag["type"] not in _PACKED:
        raise LookupError(tag["type"])
    # By its name, or the machine's own order would print as `dtype('<i8')` where it was `dtype('int64')`.
    dtype = numpy().dtype(tag["type"]).newbyteorder("<").str
    return numpy().frombuffer(b64decode(tag["base64"]), dtype).reshape(tag["shape"])


def _read_array(content: Any, meta: JsonObject) -> Any:
    dtype, order = _dtype(meta["dtype"]), meta.get("order", "C")
    if dtype.kind == "O":
        return _object_array(content, meta["shape"]).copy(order)
    if dtype.kind in "SU":
        # An edit may have made a text longer than the type has room for.
        dtype = numpy().promote_types(dtype, numpy().array(content, dtype.kind).dtype)
    if dtype.kind in "biu" and not is_instance(content, "numpy", "ndarray") and not _holds(dtype, content):
        dtype = None
    array = numpy().array(content, dtype, order=order)
    return array.reshape(meta["shape"]) if array.size == 0 and 0 in meta["shape"] else array


def _holds(dtype: Any, content: object) -> bool:
    """NumPy would cut an edit's `1.5` to `1` without a word."""
    try:
        return bool((numpy().array(content, dtype).astype(float) == numpy().array(content, float)).all())
    except (OverflowError, TypeError, ValueError):
        return False


def _object_array(content: Any, shape: list[int]) -> Any:
    """`numpy.array` would take cells that are lists for a further dimension."""
    cells, lengths = [content], []
    for stored in shape:
        (length,) = {*map(len, cells)} or {stored}
        lengths.append(length)
        cells = [cell for row in cells for cell in row]
    array = numpy().empty(len(cells), object)
    for at, cell in enumerate(cells):
        array[at] = cell
    return array.reshape(lengths)


# By tag: each takes the value's content and its `meta`.
ARRAY_READERS: dict[str, Callable[[Any, JsonObject], object]] = {
    "ndarray": _read_array,
    "numpy-scalar": lambda content, meta: _read_array(content, meta)[()],
}
