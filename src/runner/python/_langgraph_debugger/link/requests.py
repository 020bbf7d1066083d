"""Takes the host's requests. Nothing here imports LangGraph, which the interpreter may lack."""

import gc
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import cast

from ..loading.dependencies import Dependencies
from ..loading.library import requiring_langgraph
from ..main_thread import MainThread
from ..protocol import GraphDescription, LoadParams
from .channel import Channel
from .handling import handled


class Requests:
    def __init__(self, channel: Channel, main_thread: MainThread) -> None:
        self._channel = channel
        self._main_thread = main_thread
        self._handlers: Mapping[str, object] = {"load": self._load}

    def handle(self, method: str, params: Mapping[str, object]) -> Future[object]:
        """The host builds `params` from the same schemas as `RunnerMethods` has, so they are not checked again."""
        return handled(params, lambda: cast(Callable[[object], Future[object]], self._handlers[method])(params))

    def _load(self, params: LoadParams) -> Future[GraphDescription]:
        def load() -> GraphDescription:
            # The libraries leave no garbage, and looking for it takes a quarter of the time that they need to load.
            gc.disable()
            with requiring_langgraph():
                from ..drive.service import Service
                from ..instrument.install import instrument
                from ..instrument.internals.separate_loop import watch_of
                from ..loading.load import load_graph

            gc.freeze()
            gc.enable()

            with Dependencies(self._channel).loading():
                loaded = self._main_thread.context.run(load_graph, params, self._main_thread)
            # Each run ends with a collection, which is quick only if it need not look at the modules.
            gc.freeze()
            instrument(watch_of)
            self._handlers = Service(loaded, self._channel, self._main_thread).handlers(self._load)
            return loaded.describe()

        return self._main_thread.submit(load)
