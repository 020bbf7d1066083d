"""Hooks the ways by which a task reaches its stream writer and its long-term store."""

import sys
from typing import Any

from ..activity import Activity
from ..direct_writes import DirectWrites
from ..store_operations import watch_store
from ..tasks import current_task
from .patching import Hook, replace

_RUNTIME = "__pregel_runtime"
_MARK = "_langgraph_debugger_progress"


def watch_activity(task: Any, activity: Activity) -> None:
    activity.direct_writes = DirectWrites(task.writes)
    configurable = task.config["configurable"]
    if (runtime := configurable.get(_RUNTIME)) is None:
        return
    configurable[_RUNTIME] = runtime.override(stream_writer=activity.watched_writer(runtime.stream_writer))
    activity.store = runtime.store
    if runtime.store is not None:
        watch_store(type(runtime.store))
    _watch_tool_progress()


def _watch_tool_progress() -> None:
    """The module is slow to import, and a graph with no tools has no use for it."""
    tool_runtime = getattr(sys.modules.get("langgraph.prebuilt.tool_node"), "ToolRuntime", None)
    if tool_runtime and hasattr(tool_runtime, "emit_output_delta") and not hasattr(tool_runtime, _MARK):
        setattr(tool_runtime, _MARK, True)
        replace(tool_runtime, "emit_output_delta", _emit_output_delta)


def _emit_output_delta(original: Hook, runtime: object, delta: object) -> Any:
    if task := current_task.get():
        task.activity.note_event(delta)
    return original(runtime, delta)
