"""Tells the terminal which run, task and call a read comes from."""

from langchain_core.runnables.config import var_child_runnable_config

from ..link.terminal import Reader
from .calls import recorder_among, task_id_of


def current_reader() -> Reader:
    config = var_child_runnable_config.get() or {}
    callbacks = config.get("callbacks")
    recorder = recorder_among(callbacks)
    task_id = task_id_of(config.get("metadata")) or None
    # Each attempt at a node has its own, and so has each call of a tool.
    call_id = getattr(callbacks, "parent_run_id", None)
    return Reader(recorder.link.run_id if recorder else None, task_id, str(call_id) if call_id else task_id)
