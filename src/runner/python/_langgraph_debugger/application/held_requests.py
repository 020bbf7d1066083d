"""The requests of a host that may hold an application's calls, most of which are about one call's graph."""

import threading
from concurrent.futures import Future
from typing import Any

from ..drive.line_debugging import listen_for_debugger
from ..drive.service import beside_the_graph
from ..errors import UserError
from ..instrument.saver import HostSaver
from ..protocol import KEPT_CALLS, CallBegan
from .call_link import CallLink
from .kept_call import KeptCall
from .line import Line
from .requests import Requests, at_once
from .settings import LiveSettings


class HeldRequests(Requests):
    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self._calls: dict[int, KeptCall] = {}
        self._keeping = threading.Lock()
        # Those that may have a run of the debugger's own under way, however old they are.
        self._busy: list[KeptCall] = []

    def keep(self, loop: Any, link: CallLink, saver: HostSaver, settings: LiveSettings, began: CallBegan) -> None:
        call = KeptCall(loop, link, saver, settings, began["origin"].get("place"))
        with self._keeping:
            self._calls[link.run_id] = call
            for run_id in [*self._calls][:-KEPT_CALLS]:
                if not self._calls[run_id].is_open:
                    del self._calls[run_id]

    def _answer(self, method: str, params: Any) -> Future[Any]:
        if method == "listenForDebugger":
            return beside_the_graph(listen_for_debugger)(params)
        if method in ("hold", "abort", "configure"):
            return at_once(lambda: self._tell_runs(method, params))
        if method == "secrets":
            return super()._answer(method, params)
        call = self._calls.get(params.get("call", 0))
        if call is None:
            raise UserError(
                f"The application keeps the graphs of its newest {KEPT_CALLS} calls, and this one is older. "
                "Send the request again, or open the thread with its graph."
            )
        if method == "finishCall":
            return at_once(lambda: call.finish(params["interruptIds"]))
        if method == "run" and "replaces" in params:
            return call.replace(params)
        if call not in self._busy:
            self._busy = [call, *(other for other in self._busy if other.service.has_runs)]
        return call.answer(method, params)

    def _tell_runs(self, method: str, params: Any) -> None:
        self._busy = [call for call in self._busy if call.service.has_runs]
        for call in self._busy:
            call.answer(method, params)
        if method == "abort":
            self._abort(params)
        elif method == "configure":
            for reporter in self._line.reporters.copy().values():
                reporter.configure(params)
        elif held := self._line.reporters.get(params["runId"]):
            held.hold(params["holds"])
