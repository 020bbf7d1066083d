"""Takes the host's requests in an application. What only a process that may hold needs is loaded only there."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from ..instrument.saver import HostSaver
from ..link.handling import handled
from ..main_thread import settle
from ..protocol import AbortParams, CallBegan, SecretsParams
from ..values.secret_texts import set_secret_texts
from .call_link import CallLink
from .line import Line
from .settings import LiveSettings


class Requests:
    def __init__(self, line: Line) -> None:
        self._line = line

    def keep(self, loop: Any, link: CallLink, saver: HostSaver, settings: LiveSettings, began: CallBegan) -> None:
        """A call begins. Nothing will be asked about it."""

    def handle(self, method: str, params: Mapping[str, object]) -> Future[object]:
        return handled(params, lambda: self._answer(method, params))

    def _answer(self, method: str, params: Any) -> Future[Any]:
        handlers: Mapping[str, Callable[[Any], None]] = {"secrets": self._secrets, "abort": self._abort}
        return at_once(lambda: handlers[method](params))

    def _secrets(self, params: SecretsParams) -> None:
        set_secret_texts(params["texts"])

    def _abort(self, params: AbortParams) -> None:
        if link := self._line.reporters.get(params["runId"]):
            link.let_go()


def at_once(work: Callable[[], None]) -> Future[None]:
    outcome: Future[None] = Future()
    settle(outcome, work)
    return outcome
