"""Checks that the interpreter has a LangGraph that the runner can use."""

import importlib.metadata
import importlib.util
import re

from . import failures

_OLDEST = (0, 6)


def require_langgraph() -> None:
    # `langgraph` is a namespace that other packages, such as the checkpointers, also fill.
    if not importlib.util.find_spec("langgraph") or not importlib.util.find_spec("langgraph.pregel"):
        raise failures.no_langgraph()
    version = importlib.metadata.version("langgraph")
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST:
        raise failures.old_langgraph(version)
