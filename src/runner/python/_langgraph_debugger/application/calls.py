"""Begins and ends the recording of an application's calls."""

import itertools
import time
from typing import Any

from langgraph.types import Command

from ..instrument.internals.shape import shape_of
from ..instrument.internals.watched_loop import WatchedLoop
from ..instrument.saver import HostSaver
from ..link.host_link import NOWHERE
from ..protocol import (
    BEGAN,
    ENDED,
    CallBegan,
    GraphError,
    Holds,
    RunSettings,
    call_began,
    call_ended,
    graph_origin,
)
from ..values import secret_texts
from ..values.refusals import Refusals
from ..values.writer import shown, write_inline
from .call_link import CallLink
from .line import Line
from .observed_loop import RootLoop, loaded_id_of
from .origin import place_of
from .requests import Requests
from .settings import LiveSettings, possible_credentials

_EVERYWHERE: Holds = {**NOWHERE, "everywhere": True}


class Calls:
    def __init__(self, line: Line, requests: Requests) -> None:
        self.line = line
        self._requests = requests
        self._run_ids = itertools.count(-1, -1)

    def begin(self, loop: Any) -> WatchedLoop | None:
        """Its loop has loaded its checkpoint, and not yet looked at its input."""
        line = self.line
        if line.is_closed:
            return None
        switches = RunSettings(threadId="", streamTokens=False)
        link = CallLink(line, next(self._run_ids), _EVERYWHERE if line.may_hold else NOWHERE, [], switches, set())
        with link.shield():
            if not link.keeps_up():
                return None
            line.tell_environment()
            settings = LiveSettings(loop.config)
            began = self._began(link.run_id, loop, settings)
            _suspect(link, settings)
            saver = HostSaver(link, {}, Refusals(None, link.report), takes_over=False)
            watch = RootLoop(loop, saver, lambda error: _end(link, error))
            self._requests.keep(loop, link, saver, settings, began)
            line.channel.notify(BEGAN, began, flush=False)
            return watch
        return None

    def _began(self, run_id: int, loop: Any, settings: LiveSettings) -> CallBegan:
        graph, loaded_id = loop._migrate_checkpoint.__self__, loaded_id_of(loop)
        thread_id = settings.configurable.get("thread_id")
        graph_id = settings.configurable.get("graph_id") or loop.config.get("metadata", {}).get("graph_id")
        return call_began(
            runId=run_id,
            at=time.time() * 1000,
            threadId=None if thread_id is None else str(thread_id),
            origin=graph_origin(place=place_of(graph), graphId=graph_id if isinstance(graph_id, str) else None),
            shape=shape_of(graph),
            hasCheckpointer=loop.checkpointer is not None,
            hasStore=loop.store is not None,
            settings=settings.plain,
            loadedId=loaded_id,
            resumes=bool(loaded_id) and _only_resumes(loop.input),
            answer=shown(write_inline(loop.input.resume)) if isinstance(loop.input, Command) else None,
            unstored=settings.unstored or None,
        )


def _suspect(link: CallLink, settings: LiveSettings) -> None:
    if texts := tuple(possible_credentials([settings.plain, settings.unstored])):
        run_id = link.run_id
        secret_texts.suspected[run_id] = texts
        link.given_up.add_done_callback(lambda _: secret_texts.suspected.pop(run_id, None))


def _only_resumes(given: object) -> bool:
    if isinstance(given, Command):
        return given.resume is not None and given.update is None and not given.goto
    return given is None


def _end(link: CallLink, error: GraphError | None) -> None:
    link.end(lambda: link.line.channel.notify(ENDED, call_ended(runId=link.run_id, error=error), flush=True))
