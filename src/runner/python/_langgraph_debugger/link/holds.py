"""Knows where the host wants a run held, and follows the run's events far enough to tell which gates those are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..protocol import Gate, Holds, RunnerEvent, TaskGate, WireCheckpoint


@dataclass(slots=True)
class _Loop:
    namespace: str
    # What the paths of its nodes and keys begin with. Nothing if its task is not known.
    prefix: str | None
    # Its newest checkpoint, until that has come to its gate.
    written: WireCheckpoint | None = None
    # As nodes got it at its last gate, if it has had one.
    state: Mapping[str, str | None] | None = None
    # It is in a step that it has resumed.
    is_resumed: bool = False


class HoldList:
    def __init__(self, holds: Holds) -> None:
        self.holds = holds
        self._loops: dict[str, _Loop] = {}
        self._tasks: dict[str, tuple[_Loop, str]] = {}

    def has_seen(self, namespace: str) -> bool:
        return namespace in self._loops

    def note(self, event: RunnerEvent) -> None:
        if event["kind"] == "loop":
            outer, name = self._tasks.get(event.get("outerTaskId", ""), (None, ""))
            prefix = None if outer is None or outer.prefix is None else f"{outer.prefix}{name}/"
            self._loops[event["namespace"]] = _Loop(event["namespace"], prefix if event["namespace"] else "")
        elif event["kind"] == "checkpoint":
            if loop := self._loops.get(event["namespace"]):
                loop.written = event["checkpoint"]
        elif event["kind"] == "taskStarted":
            if loop := self._loops.get(event["namespace"]):
                self._tasks[event["taskId"]] = loop, event["name"]
        elif event["kind"] == "taskFinished":
            self._tasks.pop(event["taskId"], None)

    def holds_at(self, gate: Gate) -> bool:
        """To be asked once for each gate."""
        loop = self._loops.get(gate["namespace"])
        if loop is None:
            return True
        written, loop.written, before = loop.written, None, loop.state
        loop.state = {**(written["channel_values"] if written else {}), **gate.get("views", {})}
        # The values of a checkpoint that was resumed are not known here.
        was_resumed = loop.is_resumed
        loop.is_resumed = written is None or written["id"] != gate["checkpointId"]
        for task in gate["tasks"]:
            self._tasks[task["id"]] = loop, task["name"]
        if before is None and loop.namespace and self.holds.get("subgraphs"):
            return True
        names = (task["name"] for task in gate["tasks"])
        if self._holds_in(loop, names, is_timed=bool(gate.get("timed") or gate.get("stepTimed"))):
            return True
        prefix = loop.prefix or ""
        keys = [path.removeprefix(prefix) for path in self.holds["keys"] if path.startswith(prefix)]
        return any(was_resumed or loop.state.get(key) != (before or {}).get(key) for key in keys)

    def holds_at_task(self, gate: TaskGate) -> bool:
        loop, name = self._tasks.get(gate["taskId"], (None, ""))
        return loop is None or self._holds_in(loop, [name], is_timed=gate["timed"])

    def names_task(self, task_id: str) -> bool:
        loop, name = self._tasks.get(task_id, (None, ""))
        return loop is not None and f"{loop.prefix}{name}" in self.holds["nodes"]

    def _holds_in(self, loop: _Loop, names: Iterable[str], *, is_timed: bool) -> bool:
        holds, prefix = self.holds, loop.prefix
        if holds["everywhere"] or loop.is_resumed or prefix is None or loop.namespace in holds["namespaces"]:
            return True
        if is_timed and (holds.get("anyTimeout") or prefix in holds["timeouts"]):
            return True
        return any(prefix + name in holds["nodes"] for name in names)
