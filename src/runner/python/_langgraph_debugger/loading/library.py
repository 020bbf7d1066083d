"""Checks that the interpreter has a LangGraph that the runner can use."""

import importlib.metadata
import importlib.util
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..instrument.internals.required_parts import missing_parts
from ..protocol import NEWEST_PYTHON_LANGGRAPH, OLDEST_PYTHON_LANGGRAPH
from . import failures


@contextmanager
def requiring_langgraph() -> Iterator[None]:
    """To be put around the runner's own imports, which name more of LangGraph's private parts."""
    # `langgraph` is a namespace that other packages, such as the checkpointers, also fill.
    if not importlib.util.find_spec("langgraph") or not importlib.util.find_spec("langgraph.pregel"):
        raise failures.no_langgraph()
    version = importlib.metadata.version("langgraph")
    if _numbers(version) < _numbers(OLDEST_PYTHON_LANGGRAPH):
        raise failures.old_langgraph(version)
    try:
        importlib.import_module("langgraph.graph")
    except Exception as error:
        raise failures.broken_langgraph(version, error) from error
    if missing := missing_parts(is_recent=_numbers(version) >= _numbers(NEWEST_PYTHON_LANGGRAPH)):
        raise failures.changed_langgraph(version, missing)
    try:
        yield
    except ImportError as error:
        if not (error.name or "").startswith("langgraph."):
            raise
        moved = re.match(r"cannot import name '(\w+)'", str(error))
        raise failures.changed_langgraph(version, [f"{error.name}.{moved[1]}" if moved else str(error.name)]) from error


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))
