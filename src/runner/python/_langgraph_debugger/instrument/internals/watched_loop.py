"""One loop of a run, the graph's or a subgraph's: what it reports, and what it asks at its gates."""

import asyncio
from collections.abc import Sequence
from typing import Any

from langgraph._internal._typing import MISSING
from langgraph.channels.untracked_value import UntrackedValue
from langgraph.pregel._algo import prepare_next_tasks

from ...drive.line_debugging import stop_on_entering
from ...link.wire import JsonObject, present
from ..saver import HostSaver, config_of
from ..tasks import TaskRecord, current_task
from .graphs import node_function
from .lone_node import note_called_graph
from .mutations import MutationWatch
from .shape import shape_of

_HALTS = {
    "done": "end",
    "interrupt_before": "interruptBefore",
    "interrupt_after": "interruptAfter",
    "out_of_steps": "recursionLimit",
}

# Of the tasks that are under way, by the `id` of their writes: two runs can have a task with the same id of its own.
_records: dict[int, TaskRecord] = {}


def record_of(task: Any) -> TaskRecord | None:
    return _records.get(id(task.writes))


class WatchedLoop:
    @classmethod
    def of(cls, loop: Any) -> "WatchedLoop | None":
        saver = loop.checkpointer or loop.config["configurable"].get("__pregel_checkpointer")
        return cls(loop, saver) if isinstance(saver, HostSaver) else None

    def __init__(self, loop: Any, saver: HostSaver) -> None:
        configurable = loop.config["configurable"]
        self.link = saver.link
        self.is_untimed = False
        self._loop = loop
        self._saver = saver
        self._shape = shape_of(loop._migrate_checkpoint.__self__)
        self._thread_id = str(configurable["thread_id"])
        self._namespace: str = configurable.get("checkpoint_ns") or ""
        note_called_graph(self._namespace, loop._migrate_checkpoint.__self__)
        self._place = saver.places[self._namespace]
        self._outer_task = current_task.get()
        self._tasks: list[Any] = []
        self._mutations: MutationWatch | None = None
        self._recorded_id: str | None = None
        self._gate_is_due = False
        self._input_error: Exception | None = None

        # The loop would save on a background thread, after the next nodes may have changed the values in place.
        loop.checkpointer_put_writes = None
        # That spares each step a turn on that thread. "sync" waits for the turn, so it stays.
        if loop.durability == "async":
            loop.durability = "exit"
        if loop.checkpointer:
            loop._checkpointer_put_after_previous = _asave_nothing if hasattr(loop, "__aenter__") else _save_nothing

    def open(self) -> None:
        """The loop has loaded its checkpoint, and not yet looked at its input."""
        configurable = self._loop.config["configurable"]
        # A retry resumes in a plain run too, even a subgraph that remembers a finished call.
        is_retry = self._outer_task is not None and self._outer_task.attempts > 1
        if self._place.takes_input and not is_retry:
            configurable.pop("__pregel_resuming", None)
        self.link.report(
            "loop",
            namespace=self._namespace,
            outerTaskId=configurable.get("__pregel_task_id"),
            shape=self._shape,
            stateless=self._loop.checkpointer is None or None,
        )

    def take_over(self) -> None:
        """Makes a loop that has just loaded its checkpoint go on as the run that it replaces would have."""
        loop, place = self._loop, self._place
        if self._recorded_id is None:
            self._recorded_id = loop.checkpoint["id"]
            # LangGraph looks for answers only where a step has writes, and the host has dropped the old questions.
            loop.checkpoint_pending_writes.append(("", "__no_writes__", None))
            if place.spent is not None:
                limit = loop.config["recursion_limit"]
                loop.stop = loop.step - 1 + (limit - place.spent if place.spent < limit else limit)
        # LangGraph runs a resumed subgraph's whole step again. An edit must not cause that.
        if self._saver.keeps_finished_tasks:
            loop.is_replaying, loop.skip_done_tasks = False, True
        if earlier := self._saver.taken_over.get(self._namespace):
            for name, channel in earlier.untracked.items():
                if channel.is_available():
                    loop.channels[name].update([channel.get()])
        place.untracked = {
            name: channel for name, channel in loop.channels.items() if isinstance(channel, UntrackedValue)
        }
        place.spent, place.takes_input = None, False

    def record_checkpoint(self) -> None:
        loop = self._loop
        if loop.checkpoint["id"] == self._recorded_id:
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
        checkpoint: Any = {**loop.checkpoint, "channel_values": {k: v for k, v in values.items() if v is not MISSING}}
        # A thread's first checkpoint, at step -1, follows an empty one that is never saved.
        loaded_id = loop.checkpoint_id_saved if loop.checkpoint_metadata["step"] >= 0 else None
        parent = config_of(self._thread_id, self._namespace, self._recorded_id or loaded_id)
        self._saver.put(parent, checkpoint, loop.checkpoint_metadata, {})
        self._recorded_id = checkpoint["id"]

    def record_writes(self, task_id: str, writes: Sequence[tuple[str, Any]]) -> None:
        tracked = [write for write in writes if write[0] not in self._place.untracked] or [("__no_writes__", None)]
        config = config_of(self._thread_id, self._namespace, self._loop.checkpoint["id"])
        self._saver.put_writes(config, tracked, task_id)

    def record_cache_hits(self, tasks: Sequence[Any]) -> Sequence[Any]:
        for task in tasks:
            self.record_writes(task.id, task.writes)
            if record := record_of(task):
                record.finish(None, cached=True)
        return tasks

    def announce(self, task: Any, *, is_call: bool) -> None:
        """For a task that no gate has listed: a call of the functional API, or an error handler."""
        if task is None or task.writes:
            return
        self._follow(task)
        given = self.link.hash(_call_arguments(*task.input)) if is_call else None
        self.link.report("taskStarted", namespace=self._namespace, taskId=task.id, name=task.name, input=given)

    def _follow(self, task: Any) -> TaskRecord:
        self._tasks.append(task)
        record = _records[id(task.writes)] = TaskRecord(self.link, task.id)
        return record

    def expect_gate(self, input_error: Exception | None = None) -> None:
        self._gate_is_due = True
        self._input_error = input_error

    def due_gate(self) -> JsonObject | None:
        is_due, self._gate_is_due = self._gate_is_due, False
        return self._gate(are_tasks_prepared=self._input_error is None) if is_due else None

    def last_gate(self) -> JsonObject | None:
        """For a loop that is ending. There is none if a task or a reducer ended it."""
        status = self._loop.status
        if status not in _HALTS:
            return None
        return {**self._gate(are_tasks_prepared=status in ("done", "interrupt_before")), "halt": _HALTS[status]}

    def pass_gate(self, answer: JsonObject) -> None:
        if error := self._input_error:
            for at, task in enumerate(self._gate(are_tasks_prepared=False)["tasks"]):
                TaskRecord(self.link, task["id"]).finish(asyncio.CancelledError() if at else error)
            raise error
        self.is_untimed = bool(answer["untimed"])
        tasks = [task for task in self._loop.tasks.values() if not task.writes]
        state = {key: taken for key, taken in self._place.snapshots.items() if key in self._shape["stateKeys"]}
        self._mutations = MutationWatch(self.link.snapshots, state, tasks)
        for task in tasks:
            node, record = self._loop.nodes[task.name], self._follow(task)
            record.surrounding = self._mutations.around(task.id)
            record.is_untimed = task.id in answer["untimed"]
            record.has_handler = bool(getattr(node, "error_handler_node", None))
            for _ in range(answer.get("earlierCalls", {}).get(task.id, 0)):
                task.config["configurable"]["__pregel_scratchpad"].subgraph_counter()
            if task.id == answer.get("enter"):
                stop_on_entering(node_function(node.bound), record)

    def _gate(self, *, are_tasks_prepared: bool) -> JsonObject:
        loop = self._loop
        tasks = loop.tasks if are_tasks_prepared else self._unprepared_tasks()
        listed = [self._gate_task(task) for task in tasks.values()]
        return {
            "namespace": self._namespace,
            "checkpointId": loop.checkpoint["id"],
            # LangGraph orders a live step by name, and a resumed one as the nodes were added.
            "tasks": sorted(listed, key=lambda task: (task.get("sendIndex", len(listed)), task["name"])),
            "spent": loop.config["recursion_limit"] - (loop.stop - loop.step + 1),
            "untracked": [
                name
                for name, channel in self._place.untracked.items()
                if channel.is_available() and channel.get() is not None
            ],
        }

    def _unprepared_tasks(self) -> Any:
        loop = self._loop
        parts = loop.nodes, loop.channels, loop.managed, loop.config, loop.step, loop.stop
        return prepare_next_tasks(loop.checkpoint, [], *parts, for_execution=False)

    def _gate_task(self, task: Any) -> JsonObject:
        loop = self._loop
        is_send = task.path[0] == "__pregel_push"
        triggers = (
            [] if is_send else [name for name in loop.nodes[task.name].triggers if loop.channels[name].is_available()]
        )
        return present(id=task.id, name=task.name, triggers=triggers, sendIndex=task.path[1] if is_send else None)

    def close(self) -> None:
        self.end_step()
        if self._namespace:
            self.link.report("loopEnded", namespace=self._namespace)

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
                self.link.report("mutation", namespace=self._namespace, key=key, taskIds=task_ids)


def _call_arguments(arguments: tuple[object, ...], options: dict[str, object]) -> object:
    return arguments[0] if len(arguments) == 1 and not options else [*arguments, *([options] if options else [])]


def _whole_value(channel: Any) -> object:
    """A delta channel saves nothing of its own, and can start from its whole value."""
    saved = channel.checkpoint()
    return channel.get() if saved is MISSING and channel.is_available() else saved


def _save_nothing(*_: object) -> None:
    pass


async def _asave_nothing(*_: object) -> None:
    pass
