"""What the host can ask of a loaded graph."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from ..app_threads.app_threads import Source
from ..instrument.internals.saved import interrupt_id
from ..instrument.long_term_store import alist_items, aput_item, list_items, put_item
from ..instrument.shadows.runs import RunScope
from ..instrument.shadows.scope import calling_within
from ..link.channel import Channel
from ..link.host_link import HostLink, SilentLink
from ..loading.load import LoadedGraph
from ..main_thread import MainThread, settle
from ..protocol import (
    AbortParams,
    AsideCall,
    ConfigureParams,
    EvaluateParams,
    EvaluateResult,
    GraphDescription,
    HoldParams,
    ListStoreParams,
    ListStoreResult,
    LoadParams,
    Params,
    PutStoreParams,
    Result,
    RouteResult,
    RunnerMethods,
    RunNodeResult,
    RunParams,
    RunResult,
)
from ..threads import start_own_thread
from ..values.conform import conform
from .context import check_context
from .expressions import evaluate
from .find import find_clients, find_graphs
from .line_debugging import listen_for_debugger
from .run import Call, NodeRun, Routing, Run
from .saved_test.write import write_test
from .tries import Tries


class Service:
    def __init__(self, loaded: LoadedGraph, channel: Channel, main_thread: MainThread) -> None:
        self._loaded = loaded
        self._channel = channel
        self._main_thread = main_thread
        self._runs: dict[int, Call[Any]] = {}
        self._scope = RunScope()
        self._tries = Tries(main_thread.submit_async if loaded.is_async else None)
        self._last_run: Run | None = None

    @property
    def has_runs(self) -> bool:
        return bool(self._runs)

    def handlers(self, load: Callable[[LoadParams], Future[GraphDescription]]) -> RunnerMethods:
        source = Source(self._loaded.graph, self._loaded.listed_checkpointer, self._on_the_users_data)
        return {
            "load": load,
            "run": self._run,
            "runNode": self._run_node,
            "route": self._route,
            "tryCall": self._tries.send,
            "findClients": beside_the_graph(find_clients),
            "findGraphs": beside_the_graph(lambda params: find_graphs(self._loaded.graph, params)),
            "hold": self._hold,
            "abort": self._abort,
            "configure": self._configure,
            "evaluate": beside_the_graph(self._evaluate),
            "conform": beside_the_graph(lambda params: conform(self._loaded.graph, params)),
            "checkContext": beside_the_graph(lambda params: check_context(self._loaded.graph, params)),
            "writeTest": beside_the_graph(lambda params: write_test(self._loaded, params)),
            "listStore": self._list_store,
            "putStore": self._put_store,
            "listenForDebugger": beside_the_graph(listen_for_debugger),
            "listSource": beside_the_graph(source.list_checkpoints),
            "readSource": beside_the_graph(source.read),
            "planTasks": beside_the_graph(source.plan_tasks),
            "tryUpdate": beside_the_graph(source.try_update),
            "interruptId": beside_the_graph(interrupt_id),
            "writeSource": beside_the_graph(source.write),
        }

    def _as_the_graph_runs(self, call: Callable[[], Result], acall: Callable[[], Awaitable[Result]]) -> Future[Result]:
        return self._main_thread.submit_async(acall) if self._loaded.is_async else self._main_thread.submit(call)

    def _on_the_users_data(self, call: Callable[[], Result], acall: Callable[[], Awaitable[Result]]) -> Future[Result]:
        """Past the shadows of a run that is held."""

        async def awaited() -> Result:
            with calling_within(None):
                return await acall()

        return self._as_the_graph_runs(calling_within(None)(call), awaited)

    def _run(self, params: RunParams) -> Future[RunResult]:
        link = HostLink(self._channel, self._main_thread, params["runId"], params["holds"], params["resumes"])
        self._last_run = Run(self._loaded, params, link, self._last_run, self._scope)
        return self._start(self._last_run)

    def _run_node(self, params: AsideCall) -> Future[RunNodeResult]:
        link = SilentLink(self._channel, self._main_thread, params["runId"], params.get("calls", ()))
        run = NodeRun(self._loaded, params, link, self._scope)
        return self._start(run, run.is_awaited)

    def _route(self, params: AsideCall) -> Future[RouteResult]:
        link = SilentLink(self._channel, self._main_thread, params["runId"], params.get("calls", ()))
        return self._start(Routing(self._loaded, params, link, self._scope))

    def _evaluate(self, params: EvaluateParams) -> EvaluateResult:
        return evaluate(self._loaded, SilentLink(self._channel, self._main_thread, 0), self._scope, params)

    def _start(self, run: Call[Result], is_awaited: bool | None = None) -> Future[Result]:
        self._runs[run.link.run_id] = run
        self._loaded.configurable["thread_id"] = run.settings["threadId"]
        if is_awaited in (None, self._loaded.is_async):
            outcome = self._as_the_graph_runs(run.invoke, run.ainvoke)
        else:
            outcome = self._main_thread.submit((lambda: asyncio.run(run.ainvoke())) if is_awaited else run.invoke)
        outcome.add_done_callback(lambda _: self._runs.pop(run.link.run_id))
        return outcome

    def _hold(self, params: HoldParams) -> Future[None]:
        if run := self._runs.get(params["runId"]):
            run.link.hold(params["holds"])
        return _done()

    def _abort(self, params: AbortParams) -> Future[None]:
        if run := self._runs.get(params["runId"]):
            run.link.abort()
        self._tries.abort(params["runId"])
        return _done()

    def _configure(self, params: ConfigureParams) -> Future[None]:
        for run in self._runs.copy().values():
            run.settings["streamTokens"] = params["streamTokens"]
        return _done()

    def _list_store(self, _params: ListStoreParams) -> Future[ListStoreResult]:
        store = self._loaded.graph.store
        return self._as_the_graph_runs(lambda: list_items(store), lambda: alist_items(store))

    def _put_store(self, params: PutStoreParams) -> Future[None]:
        store, item = self._loaded.graph.store, params["item"]
        assert store is not None
        return self._on_the_users_data(lambda: put_item(store, item), lambda: aput_item(store, item))


def _done() -> Future[None]:
    done: Future[None] = Future()
    done.set_result(None)
    return done


def beside_the_graph(answer: Callable[[Params], Result]) -> Callable[[Params], Future[Result]]:
    def start(params: Params) -> Future[Result]:
        outcome: Future[Result] = Future()
        start_own_thread(lambda: settle(outcome, lambda: answer(params)))
        return outcome

    return start
