"""One run: a plain `invoke` of a copy of the graph that has the host's saver."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langgraph.types import Command

from .calls import recording_calls
from .channel import Channel
from .errors import describe_error
from .host_link import HostLink
from .internals.graphs import Graph, call_config
from .long_term_store import SuppliedStore
from .main_thread import MainThread
from .saver import HostSaver
from .wire import JsonObject


class Run:
    def __init__(
        self, graph: Graph, params: JsonObject, channel: Channel, main_thread: MainThread, earlier: "Run | None"
    ) -> None:
        self.link = HostLink(channel, main_thread, params["runId"])
        self._graph = graph
        self._params = params
        self._result: JsonObject = {}
        self._saver: HostSaver = HostSaver(
            self.link,
            earlier._saver.places if earlier else {},
            takes_over=params["takesOver"],
            keeps_finished_tasks=params["start"]["kind"] == "continue",
        )

    def invoke(self) -> JsonObject:
        with self._call() as (graph, arguments):
            graph.invoke(**arguments)
        return self._result

    async def ainvoke(self) -> JsonObject:
        with self._call() as (graph, arguments):
            await graph.ainvoke(**arguments)
        return self._result

    @contextmanager
    def _call(self) -> Iterator[tuple[Graph, dict[str, Any]]]:
        settings, start = self._params["settings"], self._params["start"]
        store = self._graph.store
        if store is None and "storeItems" in self._params:
            store = SuppliedStore(self.link, self._params["storeItems"])
        graph = self._graph.copy({"checkpointer": self._saver, "store": store})
        graph_input = Command(resume=start["answers"]) if start["kind"] == "resume" else start.get("input")
        try:
            with recording_calls(self.link, settings) as recorder:
                config = call_config(graph, settings, [recorder])
                yield graph, {"input": graph_input, "config": config, "context": settings.get("context")}
        except BaseException as error:
            self._result["error"] = describe_error(error)
        finally:
            self.link.close()
