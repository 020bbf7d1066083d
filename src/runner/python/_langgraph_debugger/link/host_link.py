"""One run's line to the host: it gathers events into reports, and sends no blob twice."""

import asyncio
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, TypeVar

from ..errors import Aborted
from ..main_thread import MainThread
from ..protocol import (
    CALL_GATE,
    GATE,
    REPORT,
    REPORT_DELAY_MS,
    TASK_GATE,
    CallGate,
    CallGateParams,
    CallKind,
    CallVerdict,
    Gate,
    GateParams,
    GateResult,
    GetCheckpointResult,
    Holds,
    HostMethod,
    ListCheckpointsResult,
    Params,
    Report,
    Result,
    RunnerEvent,
    StoreAnswer,
    TaskGate,
    TaskGateParams,
    TaskGateResult,
)
from ..threads import start_own_thread
from ..values.snapshots import Snapshots
from .channel import Channel
from .holds import HoldList
from .versions import SentVersions

OPEN_GATE: GateResult = {"untimed": []}
_OPEN_TASK_GATE: TaskGateResult = {"untimed": False}
_GO_ON: CallVerdict = {"blobs": {}}
NOWHERE = Holds(everywhere=False, namespaces=[], nodes=[], keys=[], timeouts=[])

Answer = TypeVar("Answer", GetCheckpointResult, ListCheckpointsResult, StoreAnswer)


class Shield:
    """Goes around the runner's own work in a hook. An application's call has one that keeps faults from it."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, _error: BaseException | None, _traceback: object) -> bool:  # type: ignore[exit-return]
        return False


_NO_SHIELD = Shield()


class HostLink:
    # The run is an application's own, of which nothing may be changed.
    observes = False
    may_hold = True
    # Nothing more is recorded, and the graph runs on.
    has_let_go = False

    def __init__(
        self, channel: Channel, main_thread: MainThread, run_id: int, holds: Holds, resumes: Iterable[str]
    ) -> None:
        self.run_id = run_id
        self.snapshots = Snapshots(self._add_blob)
        self._channel = channel
        self._main_thread = main_thread
        self._lock = threading.RLock()
        self._known: set[str] = set()
        self._blobs: dict[str, str] = {}
        self._events: list[RunnerEvent] = []
        self._report_count = 0
        self._has_events = threading.Event()
        self._questions: set[Future[Any]] = set()
        self.is_over = False
        self._hold_list = HoldList(holds)
        self._versions = SentVersions()
        self._resumes = {*resumes}
        self._flusher: threading.Thread | None = None

    def shield(self) -> Shield:
        return _NO_SHIELD

    def around_task(self) -> AbstractContextManager[object]:
        return nullcontext()

    def hash(self, value: object) -> str:
        return self.snapshots.take(value).hash

    def report(self, event: RunnerEvent) -> None:
        with self._lock:
            if not self.is_over:
                self._hold_list.note(event)
                self._versions.shorten(event)
                self._events.append(event)
                self._flush_soon()

    def hold(self, holds: Holds) -> None:
        self._hold_list.holds = holds
        # A gate that has gone by the old ones is reported before this is answered.
        with self._lock:
            pass

    def is_new(self, namespace: str) -> bool:
        """A subgraph's call that begins in this run has no checkpoint yet, so the host need not be asked."""
        return ":" in namespace and namespace not in self._resumes and not self._hold_list.has_seen(namespace)

    def ask_briefly(self, method: HostMethod[Params, Answer], params: Params) -> Answer:
        """For what the host answers at once. No other job starts meanwhile."""
        return self._received(self._question(method, params).result())

    async def aask(self, method: HostMethod[Params, Answer], params: Params) -> Answer:
        return self._received(await asyncio.wrap_future(self._question(method, params)))

    def gate(self, gate: Gate) -> GateResult:
        return self._awaited(self._arrive(gate), OPEN_GATE)

    async def agate(self, gate: Gate) -> GateResult:
        return await self._aawaited(self._arrive(gate), OPEN_GATE)

    def task_gate(self, gate: TaskGate) -> TaskGateResult:
        return self._awaited(self._arrive_at_task(gate), _OPEN_TASK_GATE)

    async def atask_gate(self, gate: TaskGate) -> TaskGateResult:
        return await self._aawaited(self._arrive_at_task(gate), _OPEN_TASK_GATE)

    @property
    def asks_at_calls(self) -> bool:
        return bool(self._hold_list.holds.get("calls")) or self.asks_after_failure

    @property
    def asks_after_failure(self) -> bool:
        return self._hold_list.holds.get("failedCalls", False)

    def asks_before_task(self, task_id: str) -> bool:
        return self._hold_list.names_task(task_id)

    def asks_before(self, kind: CallKind, name: str) -> bool:
        calls = self._hold_list.holds.get("calls", ())
        return f"{kind}:*" in calls or f"{kind}:{name}" in calls

    def call_gate(self, gate: CallGate) -> CallVerdict:
        return self._awaited(self._question(CALL_GATE, CallGateParams(runId=self.run_id, gate=gate)), _GO_ON)

    async def acall_gate(self, gate: CallGate) -> CallVerdict:
        return await self._aawaited(self._question(CALL_GATE, CallGateParams(runId=self.run_id, gate=gate)), _GO_ON)

    def close(self) -> None:
        with self._lock:
            self._flush()
            self.abort()
            # The next run may take over this one's values, but needs none of its notes.
            self.snapshots = Snapshots(self._add_blob)
            self._known, self._blobs, self._events = set(), {}, []

    def abort(self) -> None:
        # Without the lock: a thread that holds it may be waiting for the pipe that the caller reads.
        self.is_over = True
        self._has_events.set()
        for question in self._questions.copy():
            with suppress(InvalidStateError):
                question.set_exception(Aborted())

    def _arrive(self, gate: Gate) -> Future[GateResult] | None:
        """Nothing where the run does not hold."""
        with self._lock:
            if self._hold_list.holds_at(gate):
                return self._question(GATE, GateParams(runId=self.run_id, gate=gate))
            self._send({**self._take_report(), "gate": gate})
            return None

    def _arrive_at_task(self, gate: TaskGate) -> Future[TaskGateResult] | None:
        with self._lock:
            if self._hold_list.holds_at_task(gate):
                return self._question(TASK_GATE, TaskGateParams(runId=self.run_id, gate=gate))
            self._send({**self._take_report(), "taskGate": gate})
            return None

    def _awaited(self, question: Future[Result] | None, passed: Result) -> Result:
        return self._unless_over(self._main_thread.wait(question) if question else passed)

    async def _aawaited(self, question: Future[Result] | None, passed: Result) -> Result:
        return self._unless_over(await asyncio.wrap_future(question) if question else passed)

    def _question(self, method: HostMethod[Params, Result], params: Params) -> Future[Result]:
        with self._lock:
            if self.is_over:
                raise Aborted
            self._flush(is_followed=True)
            question = self._channel.request(method, params)
        self._questions.add(question)
        question.add_done_callback(self._questions.discard)
        if self.is_over:
            raise Aborted
        return question

    def _unless_over(self, result: Result) -> Result:
        if self.is_over:
            raise Aborted
        return result

    def _received(self, answer: Answer) -> Answer:
        self._known.update(self._unless_over(answer)["blobs"])
        return answer

    def _add_blob(self, blob_hash: str, text: bytes) -> None:
        with self._lock:
            if blob_hash not in self._known:
                self._known.add(blob_hash)
                self._blobs[blob_hash] = text.decode()

    def _flush(self, *, is_followed: bool = False) -> None:
        with self._lock:
            # A question may refer to blobs that no event does yet.
            if self._events or self._blobs:
                self._send(self._take_report(), is_followed=is_followed)

    def _take_report(self) -> Report:
        self._report_count += 1
        report: Report = {"runId": self.run_id, "blobs": self._blobs, "events": self._events}
        self._blobs, self._events = {}, []
        return report

    def _send(self, report: Report, *, is_followed: bool = False) -> None:
        """It has left the process when this returns. A full pipe slows the run to the host's pace."""
        if not self.is_over:
            self._channel.notify(REPORT, report, flush=not is_followed)

    def _flush_soon(self) -> None:
        if not self._has_events.is_set():
            self._has_events.set()
        self._flusher = self._flusher or start_own_thread(self._flush_in_time)

    def _flush_in_time(self) -> None:
        while not self.is_over and self._has_events.wait():
            count = self._report_count
            time.sleep(REPORT_DELAY_MS / 1000)
            # While gates come more often than that, they do the sending.
            if count == self._report_count:
                with self._lock:
                    self._has_events.clear()
                    self._flush()


class SilentLink(HostLink):
    """For a node that runs alone: it may ask, and reports nothing."""

    def __init__(self, channel: Channel, main_thread: MainThread, run_id: int, calls: Iterable[str] = ()) -> None:
        super().__init__(channel, main_thread, run_id, {**NOWHERE, "calls": [*calls]}, [])

    def report(self, event: RunnerEvent) -> None:
        pass
