"""Asks LangGraph what a saved checkpoint means, without running anything: its graph and its tasks."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict, cast

from langgraph import types
from langgraph.channels.binop import BinaryOperatorAggregate
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.constants import END, START
from langgraph.graph import StateGraph
from langgraph.pregel._algo import prepare_next_tasks
from langgraph.pregel._checkpoint import channels_from_checkpoint

from ...protocol import GateTask, GraphShape, InterruptIdParams, InterruptIdResult, gate_task, shape_node
from .graphs import Graph, subgraph_of
from .hidden_graphs import STAND_IN, HiddenGraphs, current_name, has_channels
from .saved_deltas import delta_keys_in, is_delta
from .shape import shape_of

_BRANCH = "branch:to:"


class SavedGraph(NamedTuple):
    graph: Graph
    shape: GraphShape
    is_stand_in: bool = False


class SavedGraphs:
    def __init__(self, root: Graph) -> None:
        self._declared: dict[tuple[str, ...], Graph | None] = {(): root}
        self._stand_ins: dict[frozenset[str], SavedGraph] = {}
        self._hidden = HiddenGraphs(root)

    def graph_of(self, saved: CheckpointTuple) -> SavedGraph:
        path, channels = _path_of(saved), _channels_of(saved)
        graph = self._declared_at(path)
        # One node may call several subgraphs, and its code shows one at most.
        if graph is not None and (not path or has_channels(graph, channels)):
            return SavedGraph(graph, shape_of(graph))
        # There, only the edges say which node is next.
        if saved.checkpoint["v"] < 3 and (graph := self._hidden.only_one_with(channels)):
            return SavedGraph(graph, shape_of(graph))
        old_sends = cast(dict[str, Any], saved.checkpoint).get("pending_sends") or []
        sends = saved.checkpoint["channel_values"].get("__pregel_tasks", old_sends)
        names = frozenset([*map(current_name, channels), *(_BRANCH + send.node for send in sends)])
        if names not in self._stand_ins:
            self._stand_ins[names] = _stand_in(sorted(names))
        return self._stand_ins[names]

    def borrowed_channels(self, saved: CheckpointTuple) -> dict[str, object]:
        """For a stand-in: the delta channels of the graph that it stands for."""
        found = {key: self._hidden.delta_channel(key, _channels_of(saved)) for key in delta_keys_in(saved)}
        return {key: channel for key, channel in found.items() if channel is not None}

    def delta_keys_of(self, saved: CheckpointTuple) -> list[str]:
        graph, _, is_stand_in = self.graph_of(saved)
        graphs = self._hidden.fitting(_channels_of(saved)) if is_stand_in else [graph]
        keys = saved.checkpoint["channel_values"]
        return [key for key in keys if graphs and all(is_delta(each.channels.get(key)) for each in graphs)]

    def _declared_at(self, path: tuple[str, ...]) -> Graph | None:
        if path not in self._declared:
            outer = self._declared_at(path[:-1])
            node = outer and outer.nodes.get(path[-1])
            self._declared[path] = subgraph_of(node) if node else None
        return self._declared[path]


def _path_of(saved: CheckpointTuple) -> tuple[str, ...]:
    parts = saved.config["configurable"].get("checkpoint_ns", "").split("|")
    return tuple(part.partition(":")[0] for part in parts if part and not part.isdigit())


def _channels_of(saved: CheckpointTuple) -> list[str]:
    return [name for name in saved.checkpoint["channel_versions"] if not name.startswith("__")]


def pending_tasks(graph: Graph, saved: CheckpointTuple) -> list[GateTask]:
    """It also completes the checkpoint, in place: an older layout, and reducers' values that were never written."""
    graph._migrate_checkpoint(saved.checkpoint)
    channels, managed = channels_from_checkpoint(graph.channels, saved.checkpoint)
    for name, channel in channels.items():
        if isinstance(channel, BinaryOperatorAggregate) and channel.is_available():
            saved.checkpoint["channel_values"].setdefault(name, channel.get())
    step = saved.metadata.get("step", -1) + 1
    parts = graph.nodes, channels, managed, saved.config, step, step + 2
    listed = []
    for task in prepare_next_tasks(saved.checkpoint, [], *parts, for_execution=False).values():
        is_send = task.path[0] == "__pregel_push"
        triggers = (
            [] if is_send else [name for name in graph.nodes[task.name].triggers if channels[name].is_available()]
        )
        listed.append(
            gate_task(
                id=task.id, name=task.name, triggers=triggers, sendIndex=cast(int, task.path[1]) if is_send else None
            )
        )
    return sorted(listed, key=lambda task: (task.get("sendIndex", len(listed)), task["name"]))


def _stand_in(channels: Iterable[str]) -> SavedGraph:
    """A subgraph that is looked up as its node runs cannot be found without running that.

    Its channels name its keys and nodes, and a graph that has those makes LangGraph work out the same tasks.
    """
    keys = [name for name in channels if not name.startswith(("branch:", "join:"))]
    joins = [name.split(":")[1:] for name in channels if name.startswith("join:")]
    targets = [name.removeprefix(_BRANCH) for name in channels if name.startswith(_BRANCH)]
    joined = [name for sources, target in joins for name in [*sources.split("+"), target]]
    names = [name for name in dict.fromkeys([*targets, *joined]) if name != END]
    builder = StateGraph(cast(Any, TypedDict)("State", dict.fromkeys(keys, Any)))
    for name in names:
        builder.add_node(name, lambda state: None)
    for sources, target in joins:
        builder.add_edge(sources.split("+"), target)
    nodes = [*(shape_node(name=name, openRouter=True) for name in [START, *names]), shape_node(name=END)]
    graph = builder.add_edge(START, END).compile(name=STAND_IN)
    return SavedGraph(graph, {"nodes": nodes, "edges": [], "stateKeys": keys}, True)


def interrupt_id(params: InterruptIdParams) -> InterruptIdResult:
    """Older versions give all of a task's interrupts one id."""
    if counted := getattr(types, "_interrupt_id", None):
        return {"id": counted(params["namespace"], int(params["answered"]))}
    return {"id": types.Interrupt.from_ns(None, params["namespace"]).id}
