"""Makes a server's update of a thread on a copy in memory, to see what it would leave."""

import asyncio
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph._internal._typing import MISSING
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.checkpoint.memory import InMemorySaver

from ..errors import message_of
from ..instrument.internals.graphs import Graph
from ..instrument.internals.saved import SavedGraphs
from ..protocol import GateTask, TryUpdateParams, TryUpdateResult, gate_task
from ..values.snapshots import Snapshots
from .write import renew_versions, tuple_for

_THREAD: RunnableConfig = {"configurable": {"thread_id": "trial", "checkpoint_ns": ""}}


def try_update(graphs: SavedGraphs, params: TryUpdateParams) -> TryUpdateResult:
    saved = tuple_for("trial", params["tuple"], params["blobs"])
    graph = graphs.graph_of(saved).graph
    blobs: dict[str, str] = {}
    snapshots = Snapshots(lambda blob_hash, text: blobs.update({blob_hash: text.decode()}))
    tasks: list[GateTask] = []
    try:
        if "asNode" in params:
            # As a server does, so that a router may be async.
            channels, tasks = asyncio.run(_updated(graph, saved, params["values"], params["asNode"]))
        else:
            channels = {key: _reduced(graph, saved, key, value) for key, value in params["values"].items()}
    except Exception as error:
        return {"channels": {}, "tasks": [], "blobs": {}, "problem": message_of(error)}
    hashes = {name: snapshots.take(value).hash for name, value in channels.items()}
    return {"channels": hashes, "tasks": tasks, "blobs": blobs}


def _reduced(graph: Graph, saved: CheckpointTuple, key: str, value: object) -> object:
    channel = cast(Any, graph.channels[key]).from_checkpoint(saved.checkpoint["channel_values"].get(key, MISSING))
    channel.update([value])
    return channel.get()


async def _updated(
    graph: Graph, saved: CheckpointTuple, values: object, as_node: str
) -> tuple[dict[str, Any], list[GateTask]]:
    saver = InMemorySaver()
    renew_versions(saver, None, saved)
    saver.put(_THREAD, saved.checkpoint, saved.metadata, saved.checkpoint["channel_versions"])
    copy = graph.copy({"checkpointer": saver})
    written = saver.get(await copy.aupdate_state(_THREAD, values, as_node))
    state = await copy.aget_state(_THREAD)
    tasks = [
        gate_task(
            id=task.id,
            name=task.name,
            triggers=[],
            sendIndex=cast(int, task.path[1]) if task.path[0] == "__pregel_push" else None,
        )
        for task in state.tasks
    ]
    return {**(written["channel_values"] if written else {}), **state.values}, tasks
