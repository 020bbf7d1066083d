"""What is kept of a call in an application, so that its graph can be asked about and run again."""

import asyncio
import contextvars
import functools
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from types import ModuleType
from typing import Any, cast

from langchain_core.runnables.config import var_child_runnable_config

from ..drive.service import Service
from ..errors import UserError
from ..instrument.internals.graphs import Graph, LaidOverContext, node_function
from ..instrument.long_term_store import StoreSupply
from ..instrument.saver import HostSaver
from ..instrument.tasks import current_task
from ..loading.factory_arguments import Configurable
from ..loading.load import LoadedGraph
from ..loading.script.report import Report
from ..protocol import GraphOriginPlace, RunParams, RunResult, RunSettings
from ..user_code import absolute, is_user_module
from .call_link import CallLink
from .call_threads import CallThreads
from .caller import current_caller
from .settings import LiveSettings

# Its callbacks are left out: they may stream to a client that has gone.
_KEPT_CONFIG = ("tags", "metadata", "recursion_limit", "max_concurrency")


class KeptCall:
    def __init__(
        self, loop: Any, link: CallLink, saver: HostSaver, settings: LiveSettings, place: GraphOriginPlace | None
    ) -> None:
        self._line = link.line
        self._settings = settings
        self._place = place
        self._graph: Graph = loop._migrate_checkpoint.__self__
        config = {key: loop.config[key] for key in _KEPT_CONFIG if key in loop.config}
        self._as_called = {
            "checkpointer": loop.checkpointer,
            "store": loop.store,
            "config": {**(self._graph.config or {}), **config, "configurable": {}},
        }
        self._is_async = hasattr(loop, "__aenter__")
        self._threads = CallThreads(asyncio.get_running_loop() if self._is_async else None)
        # It has what the application set for the request, and keeps the values that only have a handle.
        self._threads.context = contextvars.copy_context()
        for variable in (var_child_runnable_config, current_task, current_caller):
            self._threads.context.run(variable.set, None)
        caller = current_caller.get()
        self._caller = caller if caller and caller.adopt(link, saver, settings) else None

    @property
    def is_open(self) -> bool:
        return self._caller is not None and not self._caller.has_left

    @functools.cached_property
    def service(self) -> Service:
        loaded = LoadedGraph(
            graph=self._graph.copy(self._as_called),
            export_name=self._place["name"] if self._place else "graph",
            is_async=self._is_async,
            warnings=[],
            module=self._module(),
            is_importable=False,
            steps=[],
            configurable=Configurable(),
            store_supply=StoreSupply(None),
            sample=None,
            report=Report(),
            owns_process=False,
        )
        return Service(loaded, self._line.channel, self._threads)

    @functools.cached_property
    def _handlers(self) -> Mapping[str, object]:
        return self.service.handlers(_refuse_to_load)

    def answer(self, method: str, params: Any) -> Future[object]:
        if "settings" in params:
            params = {**params, "settings": self._laid_over(params["settings"])}
        return cast(Callable[[object], Future[object]], self._handlers[method])(params)

    def replace(self, params: RunParams) -> Future[RunResult]:
        if self._caller and (outcome := self._caller.replace(params)):
            return outcome
        raise UserError("The application's call has ended meanwhile. Run again, for a branch in the debugger alone.")

    def finish(self, interrupt_ids: Mapping[str, str]) -> None:
        if self._caller:
            self._caller.finish(interrupt_ids)

    def _laid_over(self, settings: RunSettings) -> RunSettings:
        laid: RunSettings = {**settings, "configurable": self._settings.configurable_under(settings)}
        if self._settings.context is not None:
            laid["context"] = LaidOverContext(lambda: self._settings.context_under(settings))
        return laid

    def _module(self) -> ModuleType:
        """The one whose names an expression sees."""
        for module in filter(is_user_module, [*sys.modules.values()]):
            if self._place and absolute(vars(module).get("__file__", "")) == self._place["file"]:
                return module
        stand_in = ModuleType("graph")
        if function := next(filter(None, (node_function(node.bound) for node in self._graph.nodes.values())), None):
            vars(stand_in).update(function.__globals__)
        return stand_in


def _refuse_to_load(_params: object) -> Future[Any]:
    raise UserError("An application loads its graphs itself.")
