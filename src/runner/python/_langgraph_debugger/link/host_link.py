"""One run's line to the host: it gathers events into reports, and sends no blob twice."""

import asyncio
import threading
import time
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

from ..errors import Aborted
from ..main_thread import MainThread
from ..protocol import (
    GATE,
    REPORT,
    REPORT_DELAY_MS,
    FindReplyResult,
    GateParams,
    GateResult,
    GetCheckpointResult,
    HostMethod,
    ListCheckpointsResult,
    Params,
    Report,
    Result,
    RunnerEvent,
)
from ..threads import start_own_thread
from ..values.snapshots import Snapshots
from .channel import Channel

OPEN_GATE: GateResult = {"untimed": []}

_Answer = TypeVar("_Answer", GetCheckpointResult, ListCheckpointsResult, FindReplyResult)


class HostLink:
    def __init__(self, channel: Channel, main_thread: MainThread, run_id: int) -> None:
        self.run_id = run_id
        self.snapshots = Snapshots(self._add_blob)
        self._channel = channel
        self._main_thread = main_thread
        self._lock = threading.RLock()
        self._known: set[str] = set()
        self._blobs: dict[str, str] = {}
        self._events: list[RunnerEvent] = []
        self._has_events = threading.Event()
        self._questions: set[Future[Any]] = set()
        self.is_over = False
        self._pass_until = 0.0
        self._flusher: threading.Thread | None = None

    def hash(self, value: object) -> str:
        return self.snapshots.take(value).hash

    def report(self, event: RunnerEvent) -> None:
        with self._lock:
            if not self.is_over:
                self._events.append(event)
                self._has_events.set()
                self._flusher = self._flusher or start_own_thread(self._flush_in_time)

    def ask_briefly(self, method: HostMethod[Params, _Answer], params: Params) -> _Answer:
        """For what the host answers at once. No other job starts meanwhile."""
        return self._received(self._question(method, params).result())

    async def aask(self, method: HostMethod[Params, _Answer], params: Params) -> _Answer:
        return self._received(await asyncio.wrap_future(self._question(method, params)))

    def gate(self, gate: GateParams) -> GateResult:
        question = self._gate_question(gate)
        return self._unless_over(self._main_thread.wait(question) if question else OPEN_GATE)

    async def agate(self, gate: GateParams) -> GateResult:
        question = self._gate_question(gate)
        return self._unless_over(await asyncio.wrap_future(question) if question else OPEN_GATE)

    def wait_for(self, method: HostMethod[Params, Result], params: Params) -> Result:
        """For what may wait on the user."""
        return self._unless_over(self._main_thread.wait(self._question(method, params)))

    async def await_for(self, method: HostMethod[Params, Result], params: Params) -> Result:
        return self._unless_over(await asyncio.wrap_future(self._question(method, params)))

    def close(self) -> None:
        with self._lock:
            self._flush()
            self.abort()

    def abort(self) -> None:
        # Without the lock: a thread that holds it may be waiting for the pipe that the caller reads.
        self.is_over = True
        self._has_events.set()
        for question in self._questions.copy():
            with suppress(InvalidStateError):
                question.set_exception(Aborted())

    def _gate_question(self, gate: GateParams) -> Future[GateResult] | None:
        """Nothing where the host has allowed the run to pass without its answer."""
        asked_at = time.perf_counter()
        passed = asked_at < self._pass_until and gate["namespace"] == "" and "halt" not in gate

        def renew(answer: Future[GateResult]) -> None:
            has_failed = answer.cancelled() or answer.exception()
            self._pass_until = asked_at + (0 if has_failed else answer.result().get("passFor", 0) / 1000)

        asked: GateParams = {**gate, "passed": passed}
        question = self._question(GATE, asked)
        question.add_done_callback(renew)
        return None if passed else question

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

    def _received(self, answer: _Answer) -> _Answer:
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
            if (self._events or self._blobs) and not self.is_over:
                self._has_events.clear()
                report: Report = {"runId": self.run_id, "blobs": self._blobs, "events": self._events}
                self._channel.notify(REPORT, report, flush=not is_followed)
                self._blobs, self._events = {}, []

    def _flush_in_time(self) -> None:
        while not self.is_over and self._has_events.wait():
            time.sleep(REPORT_DELAY_MS / 1000)
            self._flush()


class SilentLink(HostLink):
    """For a node that runs alone: it may ask, and reports nothing."""

    def report(self, event: RunnerEvent) -> None:
        pass
