"""One loop of a run, the graph's or a subgraph's: what it reports, and what it asks at its gates."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langgraph._internal._typing import MISSING
from langgraph.channels import LastValue
from langgraph.channels.untracked_value import UntrackedValue
from langgraph.errors import GraphBubbleUp, GraphRecursionError
from langgraph.graph import add_messages
from langgraph.pregel._algo import prepare_next_tasks

from ...drive.line_debugging import stop_on_entering
from ...errors import Aborted, UserError, describe_error
from ...link.host_link import OPEN_GATE
from ...protocol import (
    AGENT_BOOKKEEPING,
    Gate,
    GateHalt,
    GateResult,
    GateTask,
    GraphError,
    gate_task,
    loop_ended_event,
    loop_event,
    mutation_event,
    task_started_event,
)
from ...values.glance import glance_at
from ...values.writer import write_inline
from ..saver import HostSaver, Place, config_of, error_of
from ..tasks import TaskRecord, current_task
from ..tries import series_around
from .channel_views import views_of
from .conflicts import conflicts_among
from .defaults import defaults_of
from .graphs import node_function
from .lone_node import note_called_graph
from .mutations import MutationWatch
from .shape import shape_of
from .task_activity import watch_activity
from .task_output import OutputWatch

_HALTS: dict[str, GateHalt] = {
    "done": "end",
    "interrupt_before": "interruptBefore",
    "interrupt_after": "interruptAfter",
    "out_of_steps": "recursionLimit",
}

# Of the tasks that are under way, by the `id` of their writes: two runs can have a task with the same id of its own.
_records: dict[int, TaskRecord] = {}


def record_of(task: Any) -> TaskRecord | None:
    return _records.get(id(task.writes))


def record_behind(config: Any) -> TaskRecord | None:
    """Of the task whose config this is, for a thread that a node has started without its context."""
    return _records.get(id(getattr(config["configurable"].get("__pregel_send"), "__self__", None)))


class WatchedLoop(ABC):
    def __init__(self, loop: Any, saver: HostSaver, namespace: str) -> None:
        graph = loop._migrate_checkpoint.__self__
        self.link = saver.link
        if self.link.may_hold:
            note_called_graph(namespace, graph)
        self.is_untimed = False
        self._loop = loop
        self._saver = saver
        self._shape = shape_of(graph)
        self._defaults = defaults_of(graph)
        self._is_step_timed = bool(graph.step_timeout)
        self._thread_id = str(loop.config["configurable"].get("thread_id"))
        self._namespace = namespace
        self._place = saver.places[self._namespace]
        self._outer_task = current_task.get()
        if self._outer_task and self._outer_task.output:
            self._outer_task.output.note_subgraph(loop)
        self._tasks: list[Any] = []
        self._mutations: MutationWatch | None = None
        self._recorded_id: str | None = None
        # It goes on with a step that no interrupt has ended.
        self._is_unbroken = False
        self._gate_is_due = False
        # It is raised once the gate has been passed.
        self.input_error: Exception | None = None

    @abstractmethod
    def open(self) -> None:
        """The loop has loaded its checkpoint, and not yet looked at its input."""

    @abstractmethod
    def take_over(self) -> None:
        """The loop has taken its input."""

    def fail_to_start(self, error: BaseException) -> None:  # noqa: B027
        """LangGraph has refused its input, so it is never closed."""

    def is_abandoned(self) -> bool:
        """Whether it is no longer part of the run."""
        return False

    def _announce(self, outer_task_id: str | None, *, is_stateless: bool, loaded_id: str | None = None) -> None:
        self.link.report(
            loop_event(
                namespace=self._namespace,
                outerTaskId=outer_task_id,
                shape=self._shape,
                stateless=is_stateless or None,
                loadedId=loaded_id,
            )
        )

    def _note_untracked(self) -> None:
        channels = self._loop.channels.items()
        self._place.untracked = {name: channel for name, channel in channels if isinstance(channel, UntrackedValue)}

    def _checkpoint_id(self) -> str:
        return str(self._loop.checkpoint["id"])

    def _stands_for(self) -> str | None:
        """The id under which the application's checkpointer has the loop's checkpoint, if the host gets another."""
        return None

    def _metadata(self) -> Any:
        return self._loop.checkpoint_metadata

    def record_checkpoint(self) -> None:
        loop = self._loop
        if self._checkpoint_id() == self._recorded_id or self.is_abandoned():
            return
        # Read from the channels: with no checkpointer, or durability "exit", the loop's checkpoint has no values.
        # A key with a reducer has its empty value before anything is written to it.
        readable = [key for key in self._shape["stateKeys"] if loop.channels[key].is_available()]
        names = dict.fromkeys([*readable, *loop.checkpoint["channel_versions"]])
        values = {
            name: _whole_value(channel)
            for name in names
            if not isinstance(channel := loop.channels.get(name), UntrackedValue | None)
        }
        checkpoint: Any = {
            **loop.checkpoint,
            "id": self._checkpoint_id(),
            "channel_values": {k: v for k, v in values.items() if v is not MISSING},
        }
        # A thread's first checkpoint, at step -1, follows an empty one that is never saved.
        loaded_id = loop.checkpoint_id_saved if loop.checkpoint_metadata["step"] >= 0 else None
        parent = config_of(self._thread_id, self._namespace, self._recorded_id or loaded_id)
        self._saver.put(parent, checkpoint, self._metadata(), {}, loaded_id=self._stands_for())
        self._recorded_id = checkpoint["id"]

    def record_writes(self, task_id: str, writes: Sequence[tuple[str, Any]]) -> None:
        tracked = [write for write in writes if write[0] not in self._place.untracked] or [("__no_writes__", None)]
        config = config_of(self._thread_id, self._namespace, self._checkpoint_id())
        self._saver.put_writes(config, tracked, task_id)

    def record_cache_hits(self, tasks: Sequence[Any]) -> None:
        for task in tasks:
            self.record_writes(task.id, task.writes)
            if record := record_of(task):
                record.finish(None, cached=True)

    def announce_call(self, task: Any, caller_id: str) -> None:
        if task is not None and not task.writes:
            self._announce_task(task, input=self.link.hash(_call_arguments(*task.input)), callerId=caller_id)

    def announce_handler(self, task: Any, failed_id: str, error: BaseException) -> None:
        self._place.errors[failed_id] = error
        if task is not None and not task.writes:
            self._announce_task(task, handles=failed_id)

    def _announce_task(self, task: Any, **origin: str) -> None:
        """For a task that no gate has listed."""
        record, is_timed = self._follow(task), _is_timed(task)
        self.link.report(task_started_event(namespace=self._namespace, taskId=task.id, name=task.name, **origin))
        if (is_timed or "handles" in origin or self.link.asks_before_task(task.id)) and not self.is_abandoned():
            record.gate = {"taskId": task.id, "timed": is_timed}

    def resume_handlers(self) -> Callable[[], None]:
        """LangGraph adds a handler to a resumed step for each stored error, also one that has finished.

        What this gives is to be called after that.
        """
        loop = self._loop
        earlier = self._saver.earlier.get(self._namespace, Place()).errors
        writes = loop.checkpoint_pending_writes
        failed: dict[int, tuple[str, BaseException]] = {}
        for at, (task_id, channel, value) in enumerate(writes):
            if channel == "__error__":
                error = earlier.get(task_id) or error_of(value)
                # After an interrupt a plain run has the error as its checkpointer saved it, which is as text.
                given = value if self.link.observes else error if self._is_unbroken else repr(error)
                writes[at], failed[id(given)] = (task_id, channel, given), (task_id, error)
        listed = {*loop.tasks}
        return lambda: self._announce_handlers(listed, failed)

    def _announce_handlers(self, listed: set[str], failed: dict[int, tuple[str, BaseException]]) -> None:
        loop = self._loop
        handlers = {task_id: task for task_id, task in loop.tasks.items() if task_id not in listed}
        if self._is_unbroken:
            loop._reapply_writes_to_succeeded_nodes(handlers)
        for task in handlers.values():
            self.announce_handler(task, *failed[id(task.config["configurable"]["__pregel_node_error"].error)])

    def _follow(self, task: Any) -> TaskRecord:
        self._tasks.append(task)
        record = _records[id(task.writes)] = TaskRecord(self._saver, self._namespace, task.name, task.id)
        watch_activity(task, record.activity)
        record.output = OutputWatch(self._loop, task)
        return record

    def expect_gate(self, input_error: Exception | None = None) -> None:
        self._gate_is_due = True
        self.input_error = input_error

    def ask(self, gate: Gate) -> GateResult:
        with self._unless_abandoned():
            if not self.is_abandoned():
                return self.link.gate(gate)
        return OPEN_GATE

    async def aask(self, gate: Gate) -> GateResult:
        if not self._namespace:
            self._saver.stragglers.forget()
        elif self._loop.checkpointer and not self.is_abandoned():
            self._saver.stragglers.add(self._namespace)
        with self._unless_abandoned():
            if not self.is_abandoned():
                return await self.link.agate(gate)
        return OPEN_GATE

    @contextmanager
    def _unless_abandoned(self) -> Iterator[None]:
        """What a task has left running outlives the run."""
        try:
            yield
        except (Aborted, UserError):
            if not self.is_abandoned():
                raise

    def due_gate(self) -> Gate | None:
        is_due, self._gate_is_due = self._gate_is_due, False
        return self._gate(are_tasks_prepared=self.input_error is None) if is_due else None

    def last_gate(self) -> Gate | None:
        """For a loop that is ending. There is none if a task or a reducer ended it."""
        status = self._loop.status
        if status not in _HALTS:
            return None
        return {**self._gate(are_tasks_prepared=status in ("done", "interrupt_before")), "halt": _HALTS[status]}

    def pass_gate(self, answer: GateResult) -> None:
        if error := self.input_error:
            for at, task in enumerate(self._gate(are_tasks_prepared=False)["tasks"]):
                TaskRecord(self._saver, self._namespace, task["name"], task["id"]).finish(
                    asyncio.CancelledError() if at else error
                )
            return
        self.is_untimed = answer.get("stepUntimed", False)
        tasks = [task for task in self._loop.tasks.values() if not task.writes]
        state = {key: taken for key, taken in self._place.snapshots.items() if key in self._shape["stateKeys"]}
        # What an entrypoint has saved is its own to change, as it saves the whole again.
        self._mutations = MutationWatch(self.link, {} if self._shape.get("bareState") else state, tasks)
        for task in self._listed(tasks):
            node, record = self._loop.nodes[task.name], self._follow(task)
            record.surrounding = self._mutations.around(task.id)
            record.is_untimed = task.id in answer["untimed"]
            record.has_handler = bool(getattr(node, "error_handler_node", None))
            for _ in range(answer.get("earlierCalls", {}).get(task.id, 0)):
                task.config["configurable"]["__pregel_scratchpad"].subgraph_counter()
            if task.id == answer.get("enter"):
                stop_on_entering(node_function(node.bound), record)

    def _gate(self, *, are_tasks_prepared: bool) -> Gate:
        loop = self._loop
        tasks = self._listed((loop.tasks if are_tasks_prepared else self._unprepared_tasks()).values())
        listed = [*map(self._gate_task, tasks)]
        untracked = {name: channel.get() for name, channel in self._place.untracked.items() if channel.is_available()}
        gate: Gate = {
            "namespace": self._namespace,
            "checkpointId": self._checkpoint_id(),
            # LangGraph orders a live step by name, and a resumed one as the nodes were added.
            "tasks": sorted(listed, key=lambda task: (task.get("sendIndex", len(listed)), task["name"])),
            "spent": loop.config["recursion_limit"] - (loop.stop - loop.step + 1),
            "timed": [task.id for task in tasks if _is_timed(task)],
            "stepTimed": self._is_step_timed,
            "views": views_of(loop.channels, self._shape["stateKeys"], self.link.hash),
            "untracked": {
                name: glance_at(held)
                for name, held in untracked.items()
                if held is not None and name not in AGENT_BOOKKEEPING
            },
        }
        unwritten = [
            name for name in self._defaults if name in loop.channels and not loop.channels[name].is_available()
        ]
        if unwritten:
            gate["defaults"] = {name: self._defaults[name] for name in unwritten}
        if bookkeeping := {name: write_inline(untracked[name]) for name in AGENT_BOOKKEEPING if name in untracked}:
            gate["bookkeeping"] = dict(bookkeeping)
        return gate

    def _listed(self, tasks: Iterable[Any]) -> list[Any]:
        """A resumed step has its error handlers from the start."""
        return [task for task in tasks if not getattr(self._loop.nodes[task.name], "is_error_handler", False)]

    def _unprepared_tasks(self) -> Any:
        loop = self._loop
        parts = loop.nodes, loop.channels, loop.managed, loop.config, loop.step, loop.stop
        return prepare_next_tasks(loop.checkpoint, [], *parts, for_execution=False)

    def _gate_task(self, task: Any) -> GateTask:
        loop = self._loop
        is_send = task.path[0] == "__pregel_push"
        triggers = (
            [] if is_send else [name for name in loop.nodes[task.name].triggers if loop.channels[name].is_available()]
        )
        return gate_task(id=task.id, name=task.name, triggers=triggers, sendIndex=task.path[1] if is_send else None)

    def report_conflicts(self, tasks: Iterable[Any] | None = None) -> None:
        """Among the step's tasks, unless others are given."""
        loop = self._loop
        for conflict in conflicts_among(tasks or loop.tasks.values(), loop.channels, self._namespace):
            self.link.report(conflict)

    def close(self, error: BaseException | None) -> None:
        self.end_step()
        if self._namespace:
            self._saver.stragglers.remove(self._namespace)
            described = self._failure(error)
            within = series_around() if described else None
            self.link.report(loop_ended_event(namespace=self._namespace, error=described, within=within))

    def _failure(self, error: BaseException | None) -> GraphError | None:
        # LangGraph raises this only once it has left the loop.
        if error is None and self._loop.status == "out_of_steps":
            error = GraphRecursionError(f"Recursion limit of {self._loop.config['recursion_limit']} reached")
        is_failure = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
        return describe_error(error) if error is not None and is_failure else None

    def let_go(self) -> None:
        """Of the tasks that are under way, in a loop that is no longer recorded."""
        while self._tasks:
            _records.pop(id(self._tasks.pop().writes), None)

    def vouch(self) -> None:
        """To be called after `end_step`. It spares the checkpoint a second look at a long conversation."""
        loop, keys = self._loop, self._shape["stateKeys"]
        written = {key for task in loop.tasks.values() for key, _ in task.writes if key in keys}
        self._place.is_vouched_for = all(_is_harmless(loop.channels[key]) for key in written)

    def end_step(self) -> None:
        """To be called after a step's tasks and before its reducers, which may change values in place by right."""
        tasks, self._tasks = self._tasks, []
        records = [_records.pop(id(task.writes)) for task in tasks]
        for record in records:
            # LangGraph commits no task that it never started, or that raised `SystemExit`.
            record.finish(record.error or asyncio.CancelledError())
        mutations, self._mutations = self._mutations, None
        for key, task_ids in mutations.changes().items() if mutations else ():
            # A subgraph shares its objects with the graph around it, and the inner node is the one to name.
            if self._outer_task:
                self._outer_task.mutations_inside.add(key)
            if all(key not in record.mutations_inside for record in records):
                self.link.report(mutation_event(namespace=self._namespace, key=key, taskIds=task_ids))


def _is_harmless(channel: object) -> bool:
    return type(channel) is LastValue or getattr(channel, "operator", None) is add_messages


def _is_timed(task: Any) -> bool:
    return getattr(task, "timeout", None) is not None


def _call_arguments(arguments: tuple[object, ...], options: dict[str, object]) -> object:
    return arguments[0] if len(arguments) == 1 and not options else [*arguments, *([options] if options else [])]


def _whole_value(channel: Any) -> object:
    """A delta channel saves nothing of its own, and a transcript a pointer. Both can start from the whole value."""
    saved = MISSING if type(channel).__name__ == "TranscriptChannel" else channel.checkpoint()
    return channel.get() if saved is MISSING and channel.is_available() else saved
