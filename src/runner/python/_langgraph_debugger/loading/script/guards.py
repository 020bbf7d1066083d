"""Stops a call, a request or a program that loading must not make, at the moment when it would begin."""

import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import O_RDWR, O_WRONLY
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel, BaseLLM
from langchain_core.runnables.graph import Graph as Drawing
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel

from ...instrument.internals.patching import Hook, replace
from ...link.terminal import READ_EVENT
from ...protocol import EMBEDDINGS_PATHS, MODEL_PATHS

Act = Literal["call", "embeddings", "request", "shell", "install", "serve", "picture", "terminal", "secret", "write"]

_MODEL_PATH = re.compile(f"({'|'.join(MODEL_PATHS)})$")
_EMBEDDINGS_PATH = re.compile(f"({'|'.join(EMBEDDINGS_PATHS)})$")
_INSTALLING = re.compile(r"\b(pip3?|uv|conda|mamba|apt(-get)?|npm)\b.*\b(install|add)\b")
_REQUEST_LINE = re.compile(rb"([A-Z]+) ([^\s?]+)\S* HTTP/")
_CALLS: list[tuple[type, tuple[str, ...]]] = [
    (BaseChatModel, ("generate", "agenerate", "stream", "astream")),
    (BaseLLM, ("generate", "agenerate", "stream", "astream")),
    (BaseTool, ("run", "arun")),
]
_GRAPH_CALLS = ("stream", "astream", "bulk_update_state", "abulk_update_state")
_HTTP_CLIENTS = ("httpx", "httpx2")
_WRITES = ("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.chdir", "os.putenv", "sqlite3.connect")
_PROGRAMS = (
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.startfile",
    "webbrowser.open",
)


class Stopped(BaseException):
    """Unwinds the statement. User code and the clients' retries catch only `Exception`."""

    def __init__(self, act: Act) -> None:
        self.act = act


@dataclass
class Leave:
    """What the statement that is running may do, and which of that it has done."""

    acts: frozenset[Act]
    used: set[Act] = field(default_factory=set)
    # User code may have caught the exception.
    stopped: Stopped | None = None


class Guards:
    """The hooks stay in place, as a tracing library may wrap them in turn. After the load they let all through."""

    def __init__(self, on_graph_call: Callable[[Any, tuple[Any, ...], dict[str, Any]], None]) -> None:
        self._leave: Leave | None = None
        self._on_graph_call = on_graph_call
        self._thread = threading.get_ident()
        self._hooked: set[str] = set()
        for owner, names in _CALLS:
            for name in names:
                replace(owner, name, self._checking("call"))
        for name in _GRAPH_CALLS:
            replace(Pregel, name, self._graph_call if name.endswith("stream") else self._checking("call"))
        replace(Drawing, "draw_mermaid_png", self._checking("picture"))
        self.hook_http_clients()
        sys.addaudithook(self._audit)

    @property
    def are_up(self) -> bool:
        return self._leave is not None

    @contextmanager
    def allowing(self, acts: frozenset[Act]) -> Iterator[Leave]:
        outer, self._leave = self._leave, Leave(acts)
        try:
            yield self._leave
        finally:
            self._leave = outer

    def check(self, act: Act) -> None:
        if (leave := self._leave) is None:
            return
        if act not in leave.acts:
            leave.stopped = leave.stopped or Stopped(act)
            raise leave.stopped
        leave.used.add(act)

    def hook_http_clients(self) -> None:
        """Those that are imported by now. Python's own client tells the audit hook."""
        for name in _HTTP_CLIENTS:
            module = sys.modules.get(name)
            if name not in self._hooked and module and {"Client", "AsyncClient"} <= vars(module).keys():
                self._hooked.add(name)
                for client in (module.Client, module.AsyncClient):
                    replace(client, "send", self._sending)

    def _checking(self, act: Act) -> Hook:
        def hook(original: Hook, /, *arguments: Any, **options: Any) -> Any:
            self.check(act)
            return original(*arguments, **options)

        return hook

    def _graph_call(self, original: Hook, graph: Any, /, *arguments: Any, **options: Any) -> Any:
        if self._leave is not None:
            self._on_graph_call(graph, arguments, options)
            self.check("call")
        return original(graph, *arguments, **options)

    def _sending(self, original: Hook, client: Any, request: Any, **options: Any) -> Any:
        if self._leave is not None:
            self._check_request(request.method, request.url.path)
        return original(client, request, **options)

    def _check_request(self, method: str, path: str) -> None:
        if method == "POST" and _MODEL_PATH.search(path):
            self.check("call")
        elif method == "POST" and _EMBEDDINGS_PATH.search(path):
            self.check("embeddings")
        elif threading.get_ident() == self._thread:
            self.check("request")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._leave is None:
            return
        if event == "http.client.send":
            if isinstance(arguments[1], bytes) and (line := _REQUEST_LINE.match(arguments[1])):
                self._check_request(line[1].decode(), line[2].decode("latin-1"))
        # A library's thread, such as a tracer's, is not the statement's doing.
        elif threading.get_ident() == self._thread and (act := _act_of(event, arguments)) and not _is_importing(act):
            self.check(act)


def _act_of(event: str, arguments: tuple[Any, ...]) -> Act | None:
    if event == READ_EVENT:
        return "secret" if arguments[0] else "terminal"
    if event in _PROGRAMS:
        return "install" if _INSTALLING.search(str(arguments[:2])) else "shell"
    if event == "socket.getaddrinfo" or (event == "socket.connect" and not _is_own_socket_pair()):
        return "request"
    if event == "socket.bind":
        return "serve" if isinstance(arguments[1], tuple) and arguments[1][1] else None
    is_write = event in _WRITES or (event == "open" and arguments[2] & (O_WRONLY | O_RDWR))
    return "write" if is_write else None


def _is_own_socket_pair() -> bool:
    """On Windows an event loop connects to itself."""
    return sys._getframe(3).f_code.co_name in ("socketpair", "_fallback_socketpair")


def _is_importing(act: Act) -> bool:
    """A library that is stopped halfway through its import stays broken. The user's own modules run under `exec`."""
    frame = sys._getframe().f_back
    while act in ("shell", "request", "write") and frame and frame.f_code.co_name != "run_code":
        if frame.f_code.co_name == "_call_with_frames_removed":
            return True
        frame = frame.f_back
    return False
