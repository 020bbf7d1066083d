"""Answers the host's requests about an application's own threads."""

import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Interrupt

from ..instrument.internals.graphs import Graph
from ..instrument.internals.saved import SavedGraphs, pending_tasks
from ..protocol import (
    InterruptIdParams,
    InterruptIdResult,
    ListSourceParams,
    ListSourceResult,
    PlanTasksParams,
    PlanTasksResult,
    ReadSourceParams,
    ReadSourceResult,
    WriteSourceParams,
    WriteSourceResult,
)
from ..user_code import is_runner_file
from .read import read_tuples, tuples_of_rows
from .serialiser import GuardedSerialiser, script_class
from .write import renew_versions, row_of, tuple_for, writes_by_task

AsTheGraphRuns = Callable[[Callable[[], Any], Callable[[], Awaitable[Any]]], Future[Any]]


class Source:
    """Its methods wait, so they run on a thread of their own. The saver's run where the graph would call them."""

    def __init__(self, graph: Graph, as_the_graph_runs: AsTheGraphRuns) -> None:
        self._graphs = SavedGraphs(graph)
        self._saver: Any = graph.checkpointer
        self._as_the_graph_runs = as_the_graph_runs
        # It counts versions as `SqliteSaver` does, and has the application's serialiser if the graph shows one.
        self._file_saver = InMemorySaver(
            serde=self._saver.serde if isinstance(self._saver, BaseCheckpointSaver) else None
        )

    def list_checkpoints(self, params: ListSourceParams) -> ListSourceResult:
        return {
            "checkpoints": [
                {"threadId": str(saved.config["configurable"]["thread_id"]), "ts": saved.checkpoint["ts"]}
                for saved in self._saved(None, limit=params["limit"])
            ]
        }

    def read(self, params: ReadSourceParams) -> ReadSourceResult:
        script = vars(sys.modules["__main__"])
        # Inside an application, that module is the real script.
        if is_runner_file(script.get("__file__") or ""):
            script["__getattr__"] = _class_of_script
        if "rows" not in params:
            tuples = self._saved({"configurable": {"thread_id": params["threadId"]}})
            return read_tuples(self._graphs, sorted(tuples, key=lambda saved: saved.checkpoint["id"]))
        serialiser = GuardedSerialiser(self._file_saver.serde)
        answer = read_tuples(self._graphs, tuples_of_rows(params["threadId"], params["rows"], serialiser))
        answer["unread"] += dict.fromkeys(serialiser.refused)
        return answer

    def plan_tasks(self, params: PlanTasksParams) -> PlanTasksResult:
        saved = tuple_for("planned", params["tuple"], params["blobs"])
        return {"tasks": pending_tasks(self._graphs.graph_of(saved).graph, saved)}

    def write(self, params: WriteSourceParams) -> WriteSourceResult:
        tuples = [tuple_for(params["threadId"], stored, params["blobs"]) for stored in params["tuples"]]
        for saved in tuples:
            renew_versions(self._file_saver if params["asRows"] else self._saver, params["highestVersion"], saved)
        if params["asRows"]:
            serialiser = GuardedSerialiser(self._file_saver.serde)
            return {"hasMovedOn": False, "rows": [row_of(saved, serialiser) for saved in tuples]}

        head = self._call("get_tuple", {"configurable": {"thread_id": params["threadId"], "checkpoint_ns": ""}})
        if head is None or head.checkpoint["id"] != params["headId"]:
            return {"hasMovedOn": True, "rows": []}
        for saved in tuples:
            self._call(
                "put", saved.parent_config, saved.checkpoint, saved.metadata, saved.checkpoint["channel_versions"]
            )
            for task_id, writes in writes_by_task(saved).items():
                self._call("put_writes", saved.config, writes, task_id)
        return {"hasMovedOn": False, "rows": []}

    def _call(self, method: str, *arguments: object) -> Any:
        plain, awaited = getattr(self._saver, method), getattr(self._saver, f"a{method}")
        return self._either_way(lambda: plain(*arguments), lambda: awaited(*arguments))

    def _saved(self, config: RunnableConfig | None, **options: int) -> list[CheckpointTuple]:
        async def collect() -> list[CheckpointTuple]:
            return [saved async for saved in self._saver.alist(config, **options)]

        return [*self._either_way(lambda: [*self._saver.list(config, **options)], collect)]

    def _either_way(self, call: Callable[[], Any], acall: Callable[[], Awaitable[Any]]) -> Any:
        """An async factory may give a graph whose saver, like `SqliteSaver`, has only plain methods."""

        async def awaited_if_possible() -> Any:
            try:
                return await acall()
            except NotImplementedError:
                return call()

        return self._as_the_graph_runs(call, awaited_if_possible).result()


def interrupt_id(params: InterruptIdParams) -> InterruptIdResult:
    return {"id": Interrupt.from_ns(None, params["namespace"]).id}


def _class_of_script(name: str) -> type:
    if found := script_class(name):
        return found
    raise AttributeError(name)
