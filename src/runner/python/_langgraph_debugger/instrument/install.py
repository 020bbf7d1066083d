"""Installs all that a run is recorded by, once in a process."""

from ..link.terminal import know_readers_by
from .held_time import install_timeout_hooks
from .internals.chat_models import install_model_hooks
from .internals.hooks import WatchFinder, install_hooks
from .internals.tools import install_tool_hooks
from .readers import current_reader


def instrument(watch_of: WatchFinder) -> None:
    install_hooks(watch_of)
    install_model_hooks()
    install_tool_hooks()
    install_timeout_hooks()
    know_readers_by(current_reader)
