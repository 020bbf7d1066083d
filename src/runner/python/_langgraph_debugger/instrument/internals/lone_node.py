"""Makes a copy of a graph that runs one node and nothing else, so that its input and runtime are LangGraph's own."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph._internal._runnable import RunnableCallable
from langgraph.channels import LastValue
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple, empty_checkpoint
from langgraph.graph._branch import BranchSpec
from langgraph.types import Send

from ...errors import UserError
from .graphs import Graph, subgraph_of

_TRIGGER = "__lone_node__"


# Subgraphs that a node's function has called, which only a run can show: by that node's path, then by their nodes.
_called: defaultdict[tuple[str, ...], dict[tuple[str, ...], Graph]] = defaultdict(dict)


def note_called_graph(namespace: str, graph: Graph) -> None:
    path = tuple(part.partition(":")[0] for part in namespace.split("|") if part and not part.isdigit())
    # A graph that is compiled anew at each call replaces its forerunner.
    _called[path][tuple(graph.nodes)] = graph


def _owner_of(root: Graph, path: Sequence[str]) -> Graph | None:
    candidates: list[Graph | None] = [root]
    if len(path) > 1:
        outer = _owner_of(root, path[:-1])
        candidates = [outer and subgraph_of(outer.nodes[path[-2]]), *_called[tuple(path[:-1])].values()]
    return next((graph for graph in candidates if graph and path[-1] in graph.nodes), None)


def node_at(graph: Graph, path: Sequence[str]) -> tuple[Graph, str]:
    """The graph or subgraph that has the node, and the node's name."""
    owner = _owner_of(graph, path)
    if owner is None:
        raise UserError(
            f'The graph has no node "{"/".join(path)}" that can run alone. A subgraph that is chosen only while the '
            "graph runs is known once it has run: step into the node that calls it first, or run that node alone."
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


def _answered(bound: Any, answers: Sequence[object]) -> RunnableCallable:
    """The node, with answers to its interrupts, in order."""

    def with_answers(config: RunnableConfig) -> RunnableConfig:
        config["configurable"]["__pregel_scratchpad"].resume[:] = answers
        return config

    async def ainvoke(given: object, config: RunnableConfig) -> object:
        return await bound.ainvoke(given, with_answers(config))

    return RunnableCallable(
        lambda given, config: bound.invoke(given, with_answers(config)), ainvoke, trace=False, recurse=False
    )


class LoneNode:
    """Invoke `graph` with no input. `results` then has what the node returned, or `interrupts` what it asked."""

    def __init__(
        self,
        root: Graph,
        path: Sequence[str],
        state: dict[str, Any],
        sent: Sequence[object],
        owner: Graph | None = None,
        answers: Sequence[object] = (),
    ) -> None:
        """`sent` is empty, or has the input of a `Send`. Without `owner`, the path leads to the node's graph."""
        self.results: list[object] = []
        self.interrupts: list[object] = []
        owner, name = (owner, path[-1]) if owner else node_at(root, path)
        node = owner.nodes[name]
        self.is_only_async = isinstance(node.bound, RunnableCallable) and node.bound.func is None
        if answers:
            node = node.copy({"bound": _answered(node.bound, answers)})
        node = node.copy({"triggers": [*node.triggers, _TRIGGER], **self._changes(node, state)})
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
        # The node's own error is what is wanted. Versions before 1.2 have no handlers.
        vars(self.graph)["node_error_handler_map"] = {}

    def _changes(self, node: Any, state: dict[str, Any]) -> dict[str, Any]:
        return {"writers": [RunnableLambda(lambda result: self.results.append(result))]}


class LoneRouters(LoneNode):
    """Only the routers that leave the node run, and `results` has their targets."""

    def _changes(self, node: Any, state: dict[str, Any]) -> dict[str, Any]:
        def take(targets: Sequence[object], is_static: bool) -> list[Any]:
            self.results += [] if is_static else targets
            return []

        routers = [
            # A fresh read would count as a step, which empties ephemeral keys.
            writer.func.__self__.run(take, functools.partial(writer.kwargs["reader"], fresh=False))
            for writer in node.writers
            if isinstance(getattr(writer.func, "__self__", None), BranchSpec)
        ]
        # A router with no schema of its own also sees what its node returned, for which the state stands in.
        returns_state = RunnableCallable(lambda _: state, trace=False)
        return {"channels": _TRIGGER, "mapper": None, "bound": returns_state, "writers": routers, "retry_policy": None}
