"""Answers the host's requests about an application's own threads."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver

from ..instrument.internals.graphs import Graph
from ..instrument.internals.saved import SavedGraphs, pending_tasks
from ..instrument.internals.saved_deltas import Ancestors, make_snapshots
from ..protocol import (
    ListSourceParams,
    ListSourceResult,
    LoadServerCheckpointer,
    PlanTasksParams,
    PlanTasksResult,
    ReadSourceParams,
    ReadSourceResult,
    TryUpdateParams,
    TryUpdateResult,
    WriteSourceParams,
    WriteSourceResult,
)
from .read import read_tuples, tuples_of_rows
from .saver_calls import AsTheGraphRuns, ListedSaver, SaverCalls
from .script_classes import begin_thread, named_as_in_thread
from .serialiser import GuardedSerialiser
from .try_update import try_update
from .write import renew_versions, row_of, tuple_for, writes_by_task


class Source:
    """Its methods wait, so they run on a thread of their own. The saver's run where the graph would call them."""

    def __init__(self, graph: Graph, listed: LoadServerCheckpointer | None, as_the_graph_runs: AsTheGraphRuns) -> None:
        own = graph.checkpointer
        self._graphs = SavedGraphs(graph)
        self._ancestors = Ancestors()
        self._opened: Callable[[], AbstractContextManager[SaverCalls]] = (
            ListedSaver(listed).opened if listed else lambda: nullcontext(SaverCalls(own, as_the_graph_runs))
        )
        # It counts versions as `SqliteSaver` does, and has the application's serialiser if the graph shows one.
        self._file_saver = InMemorySaver(serde=own.serde if isinstance(own, BaseCheckpointSaver) else None)

    def list_checkpoints(self, params: ListSourceParams) -> ListSourceResult:
        with self._opened() as calls:
            return {
                "checkpoints": [
                    {"threadId": str(saved.config["configurable"]["thread_id"]), "ts": saved.checkpoint["ts"]}
                    for saved in calls.saved(None, limit=params["limit"])
                ]
            }

    def read(self, params: ReadSourceParams) -> ReadSourceResult:
        if not params.get("continues"):
            begin_thread()
            self._ancestors = Ancestors()
        if "rows" not in params:
            with self._opened() as calls:
                self._ancestors.read_transcript = partial(calls.call, "get_transcript")
                tuples = calls.saved({"configurable": {"thread_id": params["threadId"]}})
                tuples.sort(key=lambda saved: saved.checkpoint["id"])
                return read_tuples(self._graphs, self._ancestors, tuples)
        serialiser = GuardedSerialiser(self._file_saver.serde)
        rows = tuples_of_rows(params["threadId"], params["rows"], serialiser)
        answer = read_tuples(self._graphs, self._ancestors, rows)
        answer["unread"] += dict.fromkeys(serialiser.refused)
        return answer

    def plan_tasks(self, params: PlanTasksParams) -> PlanTasksResult:
        saved = tuple_for("planned", params["tuple"], params["blobs"])
        return {"tasks": pending_tasks(self._graphs.graph_of(saved).graph, saved)}

    def try_update(self, params: TryUpdateParams) -> TryUpdateResult:
        return try_update(self._graphs, params)

    def write(self, params: WriteSourceParams) -> WriteSourceResult:
        tuples = [tuple_for(params["threadId"], stored, params["blobs"]) for stored in params["tuples"]]
        for saved in tuples:
            make_snapshots(saved.checkpoint, self._graphs.delta_keys_of(saved))
        if params["asRows"]:
            serialiser = GuardedSerialiser(self._file_saver.serde)
            for saved in tuples:
                renew_versions(self._file_saver, params["highestVersion"], saved)
            with named_as_in_thread():
                return {"hasMovedOn": False, "rows": [row_of(saved, serialiser) for saved in tuples]}

        with self._opened() as calls, named_as_in_thread():
            head = calls.call("get_tuple", {"configurable": {"thread_id": params["threadId"], "checkpoint_ns": ""}})
            if head is None or head.checkpoint["id"] != params["headId"]:
                return {"hasMovedOn": True, "rows": []}
            for saved in tuples:
                renew_versions(calls.saver, params["highestVersion"], saved)
                versions = saved.checkpoint["channel_versions"]
                calls.call("put", saved.parent_config, saved.checkpoint, saved.metadata, versions)
                for task_id, writes in writes_by_task(saved).items():
                    path = [params["taskPaths"][task_id]] if calls.takes_task_path else []
                    calls.call("put_writes", saved.config, writes, task_id, *path)
        return {"hasMovedOn": False, "rows": []}
