"""Makes a copy of a graph that runs one node and nothing else, so that its input and runtime are LangGraph's own."""

from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.channels import LastValue
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple, empty_checkpoint
from langgraph.constants import START
from langgraph.types import Send

from ...errors import UserError
from .graphs import Graph, subgraph_of

_TRIGGER = "__lone_node__"


def node_at(graph: Graph, path: Sequence[str]) -> tuple[Graph, str]:
    """The graph or subgraph that has the node, and the node's name."""
    owner: Graph | None = graph
    for name in path[:-1]:
        owner = subgraph_of(owner.nodes[name]) if owner and name in owner.nodes else None
    if owner is None or path[-1] not in owner.nodes or path[-1] == START:
        raise UserError(
            f'The graph has no node "{"/".join(path)}" that can run alone. A subgraph that is chosen only while the '
            "graph runs has none: run the node that calls it."
        )
    return owner, path[-1]


class _OneCheckpoint(BaseCheckpointSaver[int]):
    def __init__(self, values: dict[str, Any], interrupts: list[object]) -> None:
        super().__init__()
        self._values = values
        self._interrupts = interrupts

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if config["configurable"].get("checkpoint_ns"):
            return None
        checkpoint = empty_checkpoint()
        checkpoint.update({"v": 4, "channel_values": self._values, "channel_versions": dict.fromkeys(self._values, 1)})
        return CheckpointTuple(config, checkpoint, {"step": 0}, None, [])

    def put(self, config: RunnableConfig, *_: Any, **_options: Any) -> RunnableConfig:
        return config

    def put_writes(self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], *_: Any, **_options: Any) -> None:
        if not config["configurable"].get("checkpoint_ns"):
            asked = (interrupt for channel, value in writes if channel == "__interrupt__" for interrupt in value)
            self._interrupts[:] = [interrupt.value for interrupt in asked] or self._interrupts

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self.get_tuple(config)

    async def aput(self, config: RunnableConfig, *_: Any, **_options: Any) -> RunnableConfig:
        return config

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], *_: Any, **_options: Any
    ) -> None:
        self.put_writes(config, writes)


class LoneNode:
    """Invoke `graph` with no input. `results` then has what the node returned, or `interrupts` what it asked."""

    def __init__(self, root: Graph, path: Sequence[str], state: dict[str, Any], sent: Sequence[object]) -> None:
        """`sent` is empty, or has the input of a `Send`."""
        self.results: list[object] = []
        self.interrupts: list[object] = []
        owner, name = node_at(root, path)
        catcher: RunnableLambda[object, None] = RunnableLambda(lambda result: self.results.append(result))
        node = owner.nodes[name].copy({"triggers": [*owner.nodes[name].triggers, _TRIGGER], "writers": [catcher]})
        start = {"__pregel_tasks": [Send(name, sent[0])]} if sent else {_TRIGGER: True}
        self.graph = owner.copy(
            {
                "nodes": {**owner.nodes, name: node},
                "channels": {**owner.channels, _TRIGGER: LastValue(bool)},
                "checkpointer": _OneCheckpoint({**state, **start}, self.interrupts),
                "context_schema": root.context_schema or owner.context_schema,
                "cache": None,
                "interrupt_before_nodes": (),
                "interrupt_after_nodes": (),
            }
        )
