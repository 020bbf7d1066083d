"""One call of the graph, or of one of its nodes: a plain `invoke` of a copy."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any, Generic
from uuid import UUID

from langgraph.errors import ParentCommand
from langgraph.types import Command, Send

from ..errors import UserError, describe_error
from ..instrument.calls import CallRecorder, recording_with
from ..instrument.internals.graphs import Graph, call_config, call_context
from ..instrument.internals.lone_node import LoneNode, LoneRouters
from ..instrument.long_term_store import SuppliedStore
from ..instrument.saver import HostSaver
from ..instrument.shadows.recorded_store import RecordedStore
from ..instrument.shadows.runs import RunScope
from ..instrument.shadows.savers import shadow_remaining_savers
from ..instrument.shadows.scope import Scope, calling_within, within
from ..instrument.shadows.stores import shadow_of, shadow_stores
from ..link.host_link import HostLink
from ..loading.load import LoadedGraph
from ..protocol import (
    AsideCall,
    GraphError,
    Result,
    RouteResult,
    RunNodeResult,
    RunParams,
    RunResult,
    route_result,
    run_node_result,
    run_result,
)
from ..values.reader import Reader
from ..values.refusals import Refusals
from ..values.writer import write_inline
from .find import found_graph


class Call(ABC, Generic[Result]):
    def __init__(
        self,
        loaded: LoadedGraph,
        params: RunParams | AsideCall,
        link: HostLink,
        graph: Graph,
        graph_input: object,
        scope: Scope,
    ) -> None:
        """`graph` is the copy to invoke. It gets the config and the long-term store of the loaded one."""
        self.link = link
        self.settings = params["settings"]
        self._root = root = loaded.graph
        self._supply = loaded.store_supply
        self._owns_process = loaded.owns_process
        self._graph = graph
        self._input = graph_input
        self._scope = scope
        self._error: BaseException | None = None
        shadow_remaining_savers()
        scope.recorded_store = RecordedStore(link, root.store) if self.settings.get("isReplay") else None
        if scope.stores is not None or scope.recorded_store:
            shadow_stores()
        with within(scope):
            # The shadow itself, for the threads that a node starts.
            graph.store = None if root.store is None else shadow_of(root.store) or root.store
        if graph.store is None and "storeItems" in params:
            graph.store = scope.recorded_store or SuppliedStore(self._supply, link, params["storeItems"])

    def invoke(self) -> Result:
        with self._running() as recorder:
            self._graph.invoke(self._input, **self._arguments(recorder))
        return self._finish()

    async def ainvoke(self) -> Result:
        with self._running() as recorder:
            output = await self._graph.ainvoke(self._input, **self._arguments(recorder))
            saver = self._graph.checkpointer
            if isinstance(saver, HostSaver) and isinstance(output, dict) and "__interrupt__" in output:
                await saver.stragglers.ended(self.link)
        return self._finish()

    def _arguments(self, recorder: CallRecorder) -> dict[str, Any]:
        settings = self.settings
        config = call_config(self._root, settings, [recorder])
        if server := settings.get("server"):
            config["run_id"] = UUID(server["runId"])
            config["metadata"] = {**config.get("metadata", {}), **server["metadata"]}
        return {"config": config, "context": call_context(self._graph, settings)}

    def _finish(self) -> Result:
        result = self._result()
        self._error = self._input = None
        # A loop and a traceback are full of cycles, and Python collects by the number of objects, whatever their size.
        if self._owns_process:
            gc.collect()
        return result

    @abstractmethod
    def _result(self) -> Result:
        """The call has ended."""

    def _described_error(self) -> GraphError | None:
        return None if self._error is None else describe_error(self._error)

    @contextmanager
    def _running(self) -> Iterator[CallRecorder]:
        try:
            with (
                calling_within(self._scope),
                self._supply.standing_for(self._graph.store),
                recording_with(CallRecorder(self.link, self.settings)) as recorder,
            ):
                yield recorder
        except BaseException as error:
            self._error = error
        finally:
            self.link.close()


class Run(Call[RunResult]):
    def __init__(
        self, loaded: LoadedGraph, params: RunParams, link: HostLink, earlier: "Run | None", scope: RunScope
    ) -> None:
        start = params["start"]
        self._saver: HostSaver = HostSaver(
            link,
            earlier._saver.places if earlier else {},
            Refusals(loaded.graph.checkpointer, link.report),
            takes_over=params["takesOver"],
        )
        repeats_a_step = start["kind"] == "continue" and not params["takesOver"]
        scope.follow(
            self._saver, loaded.graph.checkpointer, params["settings"]["threadId"], repeats_a_step=repeats_a_step
        )
        given = start.get("input") if start["kind"] == "input" else None
        if loaded.sample:
            given = loaded.sample.typed(given)
        if start["kind"] == "recorded":
            given = Reader({}).read(start["value"])
        graph_input = Command(resume=start["answers"]) if start["kind"] == "resume" else given
        super().__init__(loaded, params, link, loaded.graph.copy({"checkpointer": self._saver}), graph_input, scope)

    def _result(self) -> RunResult:
        self._saver.earlier = self._saver.taken_over = {}
        return run_result(error=self._described_error())


class NodeRun(Call[RunNodeResult]):
    def __init__(self, loaded: LoadedGraph, params: AsideCall, link: HostLink, outer: Scope) -> None:
        reader = Reader(params["blobs"], "borrowed")
        state = {key: reader.read_blob(blob) for key, blob in params["state"].items()}
        sent = [reader.read_blob(params["input"])] if "input" in params else []
        owner = found_graph(params["owner"]) if "owner" in params else None
        self._node = LoneNode(loaded.graph, params["path"], state, sent, owner, params.get("answers", ()))
        # A graph that a tool has called need not have been called as the loaded one is.
        self.is_awaited = (params.get("isAwaited") or self._node.is_only_async) if owner else None
        super().__init__(loaded, params, link, self._node.graph, None, Scope(outer, stores={}))

    def _result(self) -> RunNodeResult:
        results = self._node.results
        if isinstance(self._error, ParentCommand):
            results, self._error = [self._error.args[0]], None
        returned = [item for result in results for item in (_listed(result) if _has_commands(result) else [result])]
        commands = [item for item in returned if isinstance(item, Command)]
        targets = [to for command in commands for to in _listed(command.goto)]
        return run_node_result(
            error=self._described_error(),
            updates=[write_inline(item.update if isinstance(item, Command) else item) for item in returned],
            goto=[to.node if isinstance(to, Send) else to for to in targets],
            interrupts=[*map(write_inline, self._node.interrupts)] or None,
        )


class Routing(Call[RouteResult]):
    def __init__(self, loaded: LoadedGraph, params: AsideCall, link: HostLink, outer: Scope) -> None:
        reader = Reader(params["blobs"], "borrowed")
        state = {key: reader.read_blob(blob) for key, blob in params["state"].items()}
        self._routers = LoneRouters(loaded.graph, params["path"], state, [])
        super().__init__(loaded, params, link, self._routers.graph, None, Scope(outer, stores={}))

    def _result(self) -> RouteResult:
        if self._routers.interrupts:
            self._error = UserError("The router calls interrupt(), which only a run can answer.")
        targets = [] if self._error else self._routers.results
        return route_result(
            error=self._described_error(),
            targets=[write_inline(to.value if isinstance(to, Enum) else to) for to in targets],
        )


def _listed(value: Any) -> list[Any]:
    return [*value] if isinstance(value, list | tuple) else [value]


def _has_commands(result: object) -> bool:
    return any(isinstance(item, Command) for item in _listed(result))
