"""The application's code that waits for a call's answer, and the runs that give it one after an edit or a rewind."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from langgraph.types import Command

from ..errors import describe_error
from ..instrument.internals.graphs import Graph
from ..instrument.saver import HostSaver
from ..protocol import RunParams, RunResult, run_result
from ..values.refusals import Refusals
from .call_link import CallLink
from .interrupt_ids import has_interrupt, rename_interrupts
from .observed_loop import CANCELLED
from .settings import LiveSettings, is_langgraphs

current_caller: "ContextVar[Caller | None]" = ContextVar("langgraph_debugger_caller", default=None)


@dataclass
class StreamArguments:
    graph: Graph
    input: object
    config: Any
    options: dict[str, Any]


@dataclass
class _Run:
    link: CallLink
    saver: HostSaver
    # The application's own has none.
    params: RunParams | None = None
    outcome: Future[RunResult] = field(default_factory=Future)

    def end(self, error: BaseException | None, *, is_cancelled: bool = False) -> None:
        """For a run of the host's."""
        if self.params and not self.outcome.done():
            described = None
            with self.link.shield():
                self.link.close()
                is_failure = isinstance(error, Exception) and not self.link.is_replaced
                described = describe_error(error) if error is not None and is_failure else None
            self.outcome.set_result(
                run_result(error=CANCELLED, isCancelled=True) if is_cancelled else run_result(error=described)
            )


class Caller:
    def __init__(self, arguments: StreamArguments) -> None:
        self.has_left = False
        # What the application's callbacks know as the call's run, while that is open.
        self.root_run: object | None = None
        self.expects_root_run = True
        self._arguments: StreamArguments | None = arguments
        self._lock = threading.RLock()
        self._settings: LiveSettings | None = None
        self._run: _Run | None = None
        self._next: _Run | None = None
        self._withheld: list[object] = []
        self._interrupt_ids: Mapping[str, str] = {}

    @property
    def is_being_replaced(self) -> bool:
        return self._next is not None

    def adopt(self, link: CallLink, saver: HostSaver, settings: LiveSettings) -> bool:
        """A task that the call has started has its context too, and may begin another."""
        if self._run or self.has_left:
            return False
        self._run, self._settings = _Run(link, saver), settings
        return True

    def replace(self, params: RunParams) -> Future[RunResult] | None:
        """Nothing if it is too late."""
        with self._lock:
            if self._run is None or self._settings is None:
                return None
            # A context that its class refuses leaves the call as it is.
            self._settings.context_under(params["settings"])
            skipped, old = self._next, self._next or self._run
            link = CallLink(
                old.link.line, params["runId"], params["holds"], params["resumes"], params["settings"], old.link.kept
            )
            saver = HostSaver(link, self._run.saver.places, Refusals(None, link.report), takes_over=params["takesOver"])
            self._next = new = _Run(link, saver, params)
            if not old.link.give_way():
                self._next = skipped
                link.let_go()
                return None
            if skipped:
                skipped.end(None)
            return new.outcome

    def finish(self, interrupt_ids: Mapping[str, str]) -> None:
        with self._lock:
            if self._run and self._run.params:
                self._interrupt_ids = interrupt_ids
                self._run.link.let_go()

    def passes(self, chunk: object) -> bool:
        """Whether the caller gets a chunk now."""
        if self._next:
            return False
        if self._run and self._run.params and (self._withheld or has_interrupt(chunk)):
            self._withheld.append(chunk)
            return False
        return True

    def end_run(self, error: BaseException | None) -> Future[None] | None:
        """Gives what the caller has to wait for: the host writes a run of its own to the checkpointer."""
        if self._run is None or self._run.params is None:
            return None
        self._run.end(error)
        # The caller may cancel it.
        verdict: Future[None] = Future()
        self._run.link.given_up.add_done_callback(lambda _: _resolve(verdict))
        return verdict

    def next_run(self) -> StreamArguments | None:
        with self._lock:
            run, self._next = self._next, None
            if not (run and run.params and self._arguments and self._settings):
                return None
            self._run, self._withheld, self.expects_root_run = run, [], True
            return _arguments_for(run.params, run.saver, self._arguments, self._settings)

    def withheld_chunks(self) -> list[object]:
        for chunk in self._withheld:
            rename_interrupts(chunk, self._interrupt_ids)
        return self._withheld

    def leave(self) -> None:
        with self._lock:
            self.has_left = True
            for run in filter(None, (self._run, self._next)):
                run.end(None, is_cancelled=True)
                run.link.let_go()
            self._arguments = self._run = self._next = self.root_run = None
            self._withheld = []


def _resolve(verdict: Future[None]) -> None:
    with suppress(InvalidStateError):
        verdict.set_result(None)


def _arguments_for(params: RunParams, saver: HostSaver, own: StreamArguments, live: LiveSettings) -> StreamArguments:
    """The caller's own, but for the checkpointer, the input and the settings that the user has changed."""
    start, settings = params["start"], params["settings"]
    config = {**(own.config or {})}
    configurable = {
        **{key: value for key, value in (config.get("configurable") or {}).items() if is_langgraphs(key)},
        **live.configurable_under(settings),
        "__pregel_checkpointer": saver,
    }
    if str(configurable.get("thread_id")) != settings["threadId"]:
        configurable["thread_id"] = settings["threadId"]
    config["configurable"] = configurable
    if "recursionLimit" in settings:
        config["recursion_limit"] = settings["recursionLimit"]
    given = start.get("input") if start["kind"] == "input" else None
    return StreamArguments(
        own.graph.copy({"checkpointer": saver}),
        Command(resume=start["answers"]) if start["kind"] == "resume" else given,
        config,
        {**own.options, "context": live.context_under(settings)},
    )
