"""What the host can ask of a loaded graph."""

from collections.abc import Awaitable, Callable
from concurrent.futures import Future

from ..app_threads.app_threads import Source
from ..instrument.internals.chat_models import install_model_hooks
from ..instrument.internals.hooks import install_hooks
from ..instrument.long_term_store import alist_items, list_items
from ..instrument.shadows.runs import RunScope
from ..instrument.shadows.scope import calling_within
from ..link.channel import Channel
from ..link.host_link import HostLink, SilentLink
from ..link.wire import Json, JsonObject
from ..loading.load import LoadedGraph
from ..main_thread import MainThread, settle
from ..threads import start_own_thread
from ..values.conform import conform
from .expressions import evaluate
from .line_debugging import listen_for_debugger
from .run import Call, NodeRun, Routing, Run
from .saved_test.write import write_test


class Service:
    def __init__(self, loaded: LoadedGraph, channel: Channel, main_thread: MainThread) -> None:
        install_hooks()
        install_model_hooks()
        self._loaded = loaded
        self._channel = channel
        self._main_thread = main_thread
        self._runs: dict[int, Call] = {}
        self._scope = RunScope()
        self._last_run: Run | None = None

    def handlers(self) -> dict[str, Callable[[JsonObject], Future[Json]]]:
        source = Source(self._loaded.graph, self._on_the_users_data)
        return {
            **{method: _answered_beside(answer) for method, answer in source.handlers().items()},
            "run": self._run,
            "runNode": lambda params: self._alone(NodeRun, params),
            "route": lambda params: self._alone(Routing, params),
            "abort": self._abort,
            "evaluate": lambda params: _beside_the_graph(lambda: evaluate(params)),
            "conform": lambda params: _beside_the_graph(lambda: conform(self._loaded.graph, params)),
            "writeTest": lambda params: _beside_the_graph(lambda: write_test(self._loaded, params)),
            "listStore": self._list_store,
            "listenForDebugger": lambda params: _beside_the_graph(lambda: listen_for_debugger(params)),
        }

    def _as_the_graph_runs(self, call: Callable[[], Json], acall: Callable[[], Awaitable[Json]]) -> Future[Json]:
        return self._main_thread.submit_async(acall) if self._loaded.is_async else self._main_thread.submit(call)

    def _on_the_users_data(self, call: Callable[[], Json], acall: Callable[[], Awaitable[Json]]) -> Future[Json]:
        """Past the shadows of a run that is held."""

        async def awaited() -> Json:
            with calling_within(None):
                return await acall()

        return self._as_the_graph_runs(calling_within(None)(call), awaited)

    def _run(self, params: JsonObject) -> Future[Json]:
        link = HostLink(self._channel, self._main_thread, params["runId"])
        self._last_run = Run(self._loaded.graph, params, link, self._last_run, self._scope)
        return self._start(params, self._last_run)

    def _alone(self, kind: type[NodeRun | Routing], params: JsonObject) -> Future[Json]:
        link = SilentLink(self._channel, self._main_thread, params["runId"])
        return self._start(params, kind(self._loaded.graph, params, link, self._scope))

    def _start(self, params: JsonObject, run: Call) -> Future[Json]:
        self._runs[params["runId"]] = run
        outcome = self._as_the_graph_runs(run.invoke, run.ainvoke)
        outcome.add_done_callback(lambda _: self._runs.pop(params["runId"]))
        return outcome

    def _abort(self, params: JsonObject) -> Future[Json]:
        if run := self._runs.get(params["runId"]):
            run.link.abort()
        done: Future[Json] = Future()
        done.set_result(None)
        return done

    def _list_store(self, _params: JsonObject) -> Future[Json]:
        store = self._loaded.graph.store
        return self._as_the_graph_runs(lambda: list_items(store), lambda: alist_items(store))


def _beside_the_graph(work: Callable[[], Json]) -> Future[Json]:
    outcome: Future[Json] = Future()
    start_own_thread(lambda: settle(outcome, work))
    return outcome


def _answered_beside(answer: Callable[[JsonObject], Json]) -> Callable[[JsonObject], Future[Json]]:
    return lambda params: _beside_the_graph(lambda: answer(params))
