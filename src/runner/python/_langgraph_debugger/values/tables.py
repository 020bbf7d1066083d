"""The tables of pandas, their indexes and their cells. It is imported only to rebuild one."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from ..link.wire import Json, JsonObject, present
from .arrays import Parts, is_instance, library, same_arrays, write_array


def pandas() -> Any:
    return library("pandas")


def same_tables(first: Any, second: Any) -> bool:
    """Of two frames or two series."""
    return (
        all(one.identical(other) for one, other in zip(first.axes, second.axes, strict=True))
        and first.attrs == second.attrs
        and (first.ndim == 2 or first.name is second.name)
        and all(map(_same_columns, _columns(first), _columns(second)))
    )


def _columns(table: Any) -> list[Any]:
    return [_column(each) for each in ([table] if table.ndim == 1 else (column for _, column in table.items()))]


def _column(series: Any) -> Any:
    return series.to_numpy() if is_instance(series.dtype, "numpy", "dtype") else series.array


def _same_columns(first: Any, second: Any) -> bool:
    if is_instance(first, "numpy", "ndarray"):
        return same_arrays(first, second)
    return bool(first.dtype == second.dtype and first.equals(second))


def write_table(table: Any, parts: Parts) -> JsonObject:
    """Raises `TypeError` for a column whose type could not be made again."""
    index, columns = write_index(table.index, parts), [write_column(column, parts) for column in _columns(table)]
    meta = {"attrs": parts.write(table.attrs)}
    if table.ndim == 1:
        meta["name"] = parts.write(table.name)
        return {"$lg": "series", "label": "Series", "fields": {"index": index, "values": columns[0]}, "meta": meta}
    meta["labels"] = write_index(table.columns, parts)
    named = {"$lg": "object", "fields": dict(zip(_names(table.columns), columns, strict=True))}
    return {"$lg": "dataframe", "label": "DataFrame", "fields": {"index": index, "columns": named}, "meta": meta}


def _names(labels: Iterable[object]) -> list[str]:
    """Labels need not be texts, nor differ."""
    names: dict[str, None] = {}
    for label in labels:
        name = str(label)
        while name in names:
            name += "'"
        names[name] = None
    return [*names]


def write_index(index: Any, parts: Parts) -> JsonObject:
    label = type(index).__name__
    if is_instance(index, "pandas", "MultiIndex"):
        levels = [write_index(index.get_level_values(at), parts) for at in range(index.nlevels)]
        return {"$lg": "multi-index", "label": label, "value": levels}
    span = [index.start, index.stop, index.step] if is_instance(index, "pandas", "RangeIndex") else None
    freq = index.freqstr if is_instance(index, "pandas", "DatetimeIndex", "TimedeltaIndex") else None
    meta = present(name=parts.write(index.name), range=span, freq=freq)
    return {"$lg": "index", "label": label, "value": write_column(_column(index), parts), "meta": meta}


def write_column(column: Any, parts: Parts) -> JsonObject:
    if is_instance(column, "numpy", "ndarray"):
        return write_array(column, parts)
    dtype = column.dtype
    if is_instance(dtype, "pandas", "CategoricalDtype"):
        meta = {"categories": write_index(dtype.categories, parts), "ordered": dtype.ordered}
    else:
        meta = {"dtype": _dtype_name(dtype)}
    is_time = is_instance(dtype, "pandas", "DatetimeTZDtype", "PeriodDtype")
    cells = (column.astype(str) if is_time else column).tolist()
    content = parts.write([None if gap else cell for cell, gap in zip(cells, column.isna().tolist(), strict=True)])
    return {"$lg": "column", "label": type(column).__name__, "cells": str(dtype), "value": content, "meta": meta}


def _dtype_name(dtype: Any) -> str:
    for name in (str(dtype), f"{dtype}[{getattr(dtype, 'storage', '')}]"):
        with suppress(TypeError):
            if pandas().api.types.pandas_dtype(name) == dtype:
                return name
    raise TypeError(dtype)


def write_cell(value: Any, parts: Parts) -> JsonObject | None:
    """`None` for a value that is no scalar of pandas."""
    content: Json
    if value is pandas().NA or value is pandas().NaT:
        content, meta = None, {}
    elif is_instance(value, "pandas", "Timestamp", "Timedelta"):
        zone = getattr(value, "tzinfo", None)
        content = value.isoformat()
        meta = present(unit=getattr(value, "unit", None), zone=getattr(zone, "key", getattr(zone, "zone", None)))
    elif is_instance(value, "pandas", "Period"):
        content, meta = str(value), {"freq": value.freqstr}
    elif is_instance(value, "pandas", "Interval"):
        content, meta = parts.write([value.left, value.right]), {"closed": value.closed}
    else:
        return None
    kind = type(value).__name__
    return {"$lg": "pandas-scalar", "label": kind, "value": content, "meta": {"kind": kind, **meta}}


def _read_cell(content: Any, meta: JsonObject) -> object:
    kind = meta["kind"]
    if kind in ("NAType", "NaTType"):
        return pandas().NA if kind == "NAType" else pandas().NaT
    if kind == "Period":
        return pandas().Period(content, meta["freq"])
    if kind == "Interval":
        return pandas().Interval(*content, meta["closed"])
    time = pandas().Timestamp(content) if kind == "Timestamp" else pandas().Timedelta(content)
    time = time.tz_convert(meta["zone"]) if "zone" in meta else time
    return time.as_unit(meta["unit"]) if "unit" in meta else time


def _read_column(cells: list[object], meta: JsonObject) -> object:
    if "categories" not in meta:
        return pandas().array(cells, dtype=meta["dtype"])
    categories = meta["categories"]
    if added := [cell for cell in dict.fromkeys(cells) if cell is not None and cell not in categories]:
        categories = categories.append(pandas().Index(added))
    return pandas().Categorical(cells, categories, meta["ordered"])


def _read_index(column: Any, meta: JsonObject) -> object:
    index = pandas().Index(column, dtype=getattr(column, "dtype", None), name=meta.get("name"), tupleize_cols=False)
    if "range" in meta and index.equals(span := pandas().RangeIndex(*meta["range"], name=index.name)):
        return span
    if "freq" in meta:
        # An edit may have broken the rhythm.
        with suppress(ValueError):
            return type(index)(index, freq=meta["freq"])
    return index


def _series(column: Any, name: object = None) -> Any:
    """With its type spelled out, or pandas would guess another for objects."""
    return pandas().Series(column, dtype=getattr(column, "dtype", None), name=name)


def _labelled(table: Any, index: Any, meta: JsonObject) -> object:
    """Rows that an edit has added or removed without their labels are numbered afresh."""
    if len(index) == len(table):
        table.index = index
    table.attrs = meta["attrs"]
    return table


def _read_frame(fields: dict[str, Any], meta: JsonObject) -> object:
    columns, labels = fields["columns"], meta["labels"]
    known = dict(zip(_names(labels), labels, strict=True))
    # JavaScript moves keys that are numbers to the front.
    names = [name for name in known | columns if name in columns]
    numbered = {at: _series(columns[name]) for at, name in enumerate(names)}
    frame = pandas().DataFrame(numbered, index=None if names else range(len(fields["index"])))
    frame.columns = labels if names == [*known] else [known.get(name, name) for name in names]
    return _labelled(frame, fields["index"], meta)


# By tag: each takes the value's content and its `meta`, whose own values have been read.
TABLE_READERS: dict[str, Callable[[Any, JsonObject], object]] = {
    "dataframe": _read_frame,
    "series": lambda fields, meta: _labelled(_series(fields["values"], meta["name"]), fields["index"], meta),
    "index": _read_index,
    "multi-index": lambda levels, _: pandas().MultiIndex.from_arrays(levels),
    "column": _read_column,
    "pandas-scalar": _read_cell,
}
