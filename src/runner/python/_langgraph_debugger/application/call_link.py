"""The link of a run that gives an application its answer. Whatever becomes of the recording, that run goes on."""

import functools
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, cast
from uuid import UUID

from ..errors import Aborted, UserError, summary_of
from ..instrument.calls import CallRecorder, recording_with
from ..link.host_link import Answer, HostLink, Shield
from ..protocol import ConfigureParams, Holds, HostMethod, Params, Report, RunnerEvent, RunSettings
from ..values.references import Handled, keeper
from .call_threads import CallThreads
from .line import Line

_NO_THREADS = CallThreads(None)


class CallLink(HostLink):
    def __init__(
        self, line: Line, run_id: int, holds: Holds, resumes: Iterable[str], settings: RunSettings, kept: set[Handled]
    ) -> None:
        super().__init__(line.channel, _NO_THREADS, run_id, holds, resumes)
        self.observes = run_id < 0
        self.may_hold = line.may_hold
        self.line = line
        self.kept = kept
        self.recorder = _ShieldedRecorder(self, settings)
        # Another run gives the answer, so this one unwinds.
        self.is_replaced = False
        # The host has nothing more to say about it.
        self.given_up: Future[None] = Future()
        line.reporters[run_id] = self
        if line.is_closed:
            self.let_go()

    def shield(self) -> Shield:
        return _CallShield(self)

    @contextmanager
    def around_task(self) -> Iterator[None]:
        token = keeper.set(self.kept)
        try:
            with recording_with(self.recorder):
                yield
        finally:
            keeper.reset(token)

    def ask_briefly(self, method: HostMethod[Params, Answer], params: Params) -> Answer:
        with self.shield():
            return super().ask_briefly(method, params)
        return cast(Answer, {"tuples": [], "blobs": {}})

    async def aask(self, method: HostMethod[Params, Answer], params: Params) -> Answer:
        with self.shield():
            return await super().aask(method, params)
        return cast(Answer, {"tuples": [], "blobs": {}})

    def report(self, event: RunnerEvent) -> None:
        # A node may have loaded the key that its error quotes.
        if "error" in event:
            with self.shield():
                self.line.tell_environment()
        super().report(event)

    def flush(self) -> None:
        with self.shield():
            self._flush()

    def configure(self, switches: ConfigureParams) -> None:
        # What the application's own run sends to a provider must stay the same.
        if not self.observes:
            self.recorder.settings.update(cast(RunSettings, switches))

    def abort(self) -> None:
        self.has_let_go = not self.is_replaced
        super().abort()

    def give_way(self) -> bool:
        """To another run. It is too late once the call has ended, or is no longer recorded."""
        with self._lock:
            if self.given_up.done():
                return False
            self.is_replaced = True
        self.let_go()
        return True

    def let_go(self) -> None:
        self.abort()
        self.line.reporters.pop(self.run_id, None)
        with suppress(InvalidStateError):
            self.given_up.set_result(None)

    def end(self, last_words: Callable[[], None]) -> None:
        with self._lock:
            self.flush()
            if not self.is_over:
                last_words()
            self.let_go()
            self.close()

    def fail(self, cause: str) -> None:
        if not self.is_over:
            self.let_go()
            self.line.tell_trouble(f"A call ran on, but is not recorded to its end: {cause}", self.run_id)

    def forget_after_fork(self) -> None:
        # The thread that held it may not have come along.
        self._lock = threading.RLock()
        self._questions = set()
        self.let_go()

    def keeps_up(self) -> bool:
        if self.line.is_behind:
            self.fail("the debugger could not keep up with it. Record fewer calls at once, or a smaller state.")
        return not self.is_over

    def _send(self, report: Report, *, is_followed: bool = False) -> None:
        if self.keeps_up():
            may_wait = self.line.is_crowded
            super()._send(report, is_followed=is_followed or may_wait)
            if may_wait:
                self.line.flush_soon()

    def _flush_soon(self) -> None:
        self.line.flush_soon()


class _CallShield(Shield):
    def __init__(self, link: CallLink) -> None:
        self._link = link

    def __enter__(self) -> None:
        self._token = keeper.set(self._link.kept)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        # The garbage collector ends a coroutine in any context.
        with suppress(ValueError):
            keeper.reset(self._token)
        if isinstance(error, Aborted):
            return not self._link.is_replaced
        if not isinstance(error, Exception) or _is_from_signal(error):
            return False
        if isinstance(error, UserError):
            # The host has refused a gate, and knows why.
            self._link.let_go()
        else:
            self._link.fail(f"the debugger failed with {summary_of(error)}. Please report this.")
        return True


def _is_from_signal(error: Exception) -> bool:
    """An application's handler, say of an alarm, raises wherever the main thread happens to be."""
    handlers = {getattr(signal.getsignal(number), "__code__", None) for number in signal.valid_signals()}
    return any(frame.f_code in handlers for frame, _ in traceback.walk_tb(error.__traceback__))


class _ShieldedRecorder(CallRecorder):
    """LangChain would log a callback's fault in the application's name."""

    def _show(self, call_id: UUID, text: object) -> None:
        if self.link.may_hold:
            super()._show(call_id, text)

    def __deepcopy__(self, _memo: object) -> "_ShieldedRecorder":
        """A node may copy its config."""
        return self


def _shielded(callback: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(callback)
    def shielded(recorder: CallRecorder, *arguments: Any, **event: Any) -> None:
        if not recorder.link.is_over:
            with recorder.link.shield():
                callback(recorder, *arguments, **event)

    return shielded


for _name, _callback in vars(CallRecorder).items():
    if _name.startswith("on_"):
        setattr(_ShieldedRecorder, _name, _shielded(_callback))
