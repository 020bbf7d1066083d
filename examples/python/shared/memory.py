"""The application's own threads. The debugger keeps its threads apart and writes nothing here."""

import sqlite3
from pathlib import Path

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver


def checkpointer() -> BaseCheckpointSaver:
    """The SQLite saver is a package of its own, and the examples run with langgraph alone."""
    try:
        from langgraph.checkpoint.sqlite import SqliteSaver
    except ImportError:
        return InMemorySaver()
    return SqliteSaver(sqlite3.connect(Path(__file__).parent.parent / "agent.sqlite", check_same_thread=False))
