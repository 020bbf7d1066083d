"""One run's line to the host: it gathers events into reports, and sends no blob twice."""

import asyncio
import threading
import time
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from ..errors import Aborted
from ..main_thread import MainThread
from ..threads import start_own_thread
from ..values.snapshots import Snapshots
from .channel import Channel
from .wire import Json, JsonObject, present

_REPORT_DELAY_SECONDS = 0.005


class HostLink:
    def __init__(self, channel: Channel, main_thread: MainThread, run_id: int) -> None:
        self.snapshots = Snapshots(self._add_blob)
        self._channel = channel
        self._main_thread = main_thread
        self._run_id = run_id
        self._lock = threading.RLock()
        self._known: set[str] = set()
        self._blobs: dict[str, str] = {}
        self._events: list[JsonObject] = []
        self._has_events = threading.Event()
        self._questions: set[Future[Json]] = set()
        self._is_over = False
        self._pass_until = 0.0
        self._flusher: threading.Thread | None = None

    def hash(self, value: object) -> str:
        return self.snapshots.take(value).hash

    def report(self, kind: str, **fields: Json) -> None:
        with self._lock:
            if not self._is_over:
                self._events.append(present(kind=kind, **fields))
                self._has_events.set()
                self._flusher = self._flusher or start_own_thread(self._flush_in_time)

    def ask_briefly(self, method: str, **params: Json) -> Json:
        """For what the host answers at once. No other job starts meanwhile."""
        return self._received(self._question(method, params).result())

    async def aask(self, method: str, **params: Json) -> Json:
        return self._received(await asyncio.wrap_future(self._question(method, params)))

    def gate(self, gate: JsonObject) -> JsonObject:
        question = self._gate_question(gate)
        return self._received(self._main_thread.wait(question) if question else {"untimed": []})

    async def agate(self, gate: JsonObject) -> JsonObject:
        question = self._gate_question(gate)
        return self._received(await asyncio.wrap_future(question) if question else {"untimed": []})

    def close(self) -> None:
        with self._lock:
            self._flush()
            self.abort()

    def abort(self) -> None:
        # Without the lock: a thread that holds it may be waiting for the pipe that the caller reads.
        self._is_over = True
        self._has_events.set()
        for question in self._questions.copy():
            with suppress(InvalidStateError):
                question.set_exception(Aborted())

    def _gate_question(self, gate: JsonObject) -> Future[Json] | None:
        """Nothing where the host has allowed the run to pass without its answer."""
        asked_at = time.perf_counter()
        passed = asked_at < self._pass_until and gate["namespace"] == "" and "halt" not in gate

        def renew(answer: Future[Json]) -> None:
            has_failed = answer.cancelled() or answer.exception()
            self._pass_until = asked_at + (0 if has_failed else answer.result().get("passFor", 0) / 1000)

        question = self._question("gate", {**gate, "passed": passed})
        question.add_done_callback(renew)
        return None if passed else question

    def _question(self, method: str, params: JsonObject) -> Future[Json]:
        with self._lock:
            if self._is_over:
                raise Aborted
            self._flush(is_followed=True)
            question = self._channel.request(method, present(runId=self._run_id, **params))
        self._questions.add(question)
        question.add_done_callback(self._questions.discard)
        if self._is_over:
            raise Aborted
        return question

    def _received(self, result: JsonObject) -> JsonObject:
        if self._is_over:
            raise Aborted
        self._known.update(result.get("blobs", ()))
        return result

    def _add_blob(self, blob_hash: str, text: bytes) -> None:
        with self._lock:
            if blob_hash not in self._known:
                self._known.add(blob_hash)
                self._blobs[blob_hash] = text.decode()

    def _flush(self, *, is_followed: bool = False) -> None:
        with self._lock:
            # A question may refer to blobs that no event does yet.
            if (self._events or self._blobs) and not self._is_over:
                self._has_events.clear()
                report = {"runId": self._run_id, "blobs": self._blobs, "events": self._events}
                self._channel.notify("report", report, flush=not is_followed)
                self._blobs, self._events = {}, []

    def _flush_in_time(self) -> None:
        while not self._is_over and self._has_events.wait():
            time.sleep(_REPORT_DELAY_SECONDS)
            self._flush()


class SilentLink(HostLink):
    """For a node that runs alone: it may ask, and reports nothing."""

    def report(self, kind: str, **fields: Json) -> None:
        pass
