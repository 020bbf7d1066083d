"""Writes NumPy's arrays and pandas' tables into a saved test."""

from collections.abc import Callable
from typing import Any

from ...link.wire import present
from ...values.arrays import cells_of, is_instance
from .code import Brackets, Code, around, call, one_line, quoted
from .imports import Imports

Literal = Callable[[object], Code]


def is_array(value: object) -> bool:
    return is_instance(value, "numpy", "ndarray", "generic") or is_instance(value, "pandas", "DataFrame", "Series")


def plain_cells(value: Any) -> object:
    """An array or a table as plain data. A missing value equals nothing, and so becomes None."""
    if type(value).__module__.startswith(("numpy", "pandas")):
        value = value.to_dict() if hasattr(value, "to_dict") else getattr(value, "tolist", lambda: value)()
    if isinstance(value, dict):
        return {key: plain_cells(member) for key, member in value.items()}
    if isinstance(value, list):
        return [*map(plain_cells, value)]
    return None if str(value) in ("nan", "NaT", "<NA>") and not isinstance(value, str) else value


def array_literal(value: Any, imports: Imports, of: Literal) -> Code:
    if is_instance(value, "pandas", "Series"):
        keywords = {"index": _index(value.index, imports, of), "name": of(value.name)}
        return call(imports.use("pandas", "Series"), _column(value, imports, of), keywords=keywords)
    if is_instance(value, "pandas", "DataFrame"):
        columns = [around(f"{one_line(of(label))}: ", _column(column, imports, of)) for label, column in value.items()]
        index = _index(value.index, imports, of)
        return call(imports.use("pandas", "DataFrame"), Brackets("{", columns, "}"), keywords={"index": index})
    dtype = of(value.dtype.descr) if value.dtype.names else quoted(str(value.dtype))
    made = call(imports.use("numpy", "array"), of(cells_of(value)), keywords={"dtype": dtype})
    if is_instance(value, "numpy", "generic"):
        return around("", made, "[()]")
    return made if value.size else around("", made, f".reshape({value.shape})")


def cell_literal(value: Any, imports: Imports, of: Literal) -> Code | None:
    """`None` for a value that is no scalar or index of pandas."""
    if not type(value).__module__.startswith("pandas"):
        return None
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return imports.use("pandas", kind.removesuffix("Type"))
    if kind == "Interval":
        return call(imports.use("pandas", kind), of(value.left), of(value.right), quoted(value.closed))
    if kind in ("Timestamp", "Timedelta", "Period"):
        settings = present(tz=getattr(getattr(value, "tz", None), "key", None), freq=getattr(value, "freqstr", None))
        keywords = {name: of(setting) for name, setting in settings.items()}
        return call(imports.use("pandas", kind), quoted(str(value)), keywords=keywords)
    return _index(value, imports, of) if is_instance(value, "pandas", "Index") else None


def _column(column: Any, imports: Imports, of: Literal) -> Code:
    cells = of(plain_cells(column.tolist()))
    if is_instance(column.dtype, "pandas", "CategoricalDtype"):
        keywords = {"categories": of(column.dtype.categories.tolist()), "ordered": of(column.dtype.ordered)}
        return call(imports.use("pandas", "Categorical"), cells, keywords=keywords)
    return call(imports.use("pandas", "array", "column"), cells, keywords={"dtype": quoted(str(column.dtype))})


def _index(index: Any, imports: Imports, of: Literal) -> Code:
    if index.nlevels > 1:
        name = f"{imports.use('pandas', 'MultiIndex')}.from_tuples"
        return call(name, of(index.tolist()), keywords={"names": of([*index.names])})
    return call(imports.use("pandas", "Index"), _column(index, imports, of), keywords={"name": of(index.name)})
