"""Stops a call, a request or a program that loading must not make, at the moment when it would begin."""

import functools
import inspect
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel, BaseLLM
from langchain_core.runnables.graph import Graph as Drawing
from langchain_core.tools import BaseTool
from langgraph.pregel import Pregel

from ...link.terminal import READ_EVENT
from ...protocol import EMBEDDINGS_PATHS, MODEL_PATHS
from ..audit import observe

Act = Literal[
    "call",
    "update",
    "embeddings",
    "request",
    "shell",
    "install",
    "serve",
    "picture",
    "terminal",
    "secret",
    "write",
    "overwrite",
]

_MODEL_PATH = re.compile(f"({'|'.join(MODEL_PATHS)})$")
_EMBEDDINGS_PATH = re.compile(f"({'|'.join(EMBEDDINGS_PATHS)})$")
_INSTALLING = re.compile(r"\b(pip3?|uv|conda|mamba|apt(-get)?|npm)\b.*\b(install|add)\b")
_REQUEST_LINE = re.compile(rb"([A-Z]+) ([^\s?]+)\S* HTTP/")
_CALLS: list[tuple[type, tuple[str, ...]]] = [
    (BaseChatModel, ("generate", "agenerate", "stream", "astream")),
    (BaseLLM, ("generate", "agenerate", "stream", "astream")),
    (BaseTool, ("run", "arun")),
]
_NETWORK = ("http.client.send", "socket.getaddrinfo", "socket.connect", "socket.bind")
_HTTP_CLIENTS = ("httpx", "httpx2")
_WRITES = (
    "shutil.rmtree",
    "os.remove",
    "os.rename",
    "os.mkdir",
    "os.rmdir",
    "os.truncate",
    "os.chdir",
    "os.putenv",
    "sqlite3.connect",
)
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


class _OfThread(threading.local):
    leave: Leave | None = None


class Guards:
    """The hooks stay in place, as a tracing library may wrap them in turn. After the load they let all through."""

    def __init__(self, on_graph_call: Callable[[Any, tuple[Any, ...], dict[str, Any]], None]) -> None:
        self._current: Leave | None = None
        self._own = _OfThread()
        self._on_graph_call = on_graph_call
        self._hooked: set[str] = set()
        self._created: set[str] = set()
        for owner, names in _CALLS:
            for name in names:
                _precede(owner, name, lambda *_, **__: self._check("call"))
        for name in ("stream", "astream"):
            _precede(Pregel, name, self._graph_call)
        for name in ("bulk_update_state", "abulk_update_state"):
            _precede(Pregel, name, lambda *_, **__: self._check("update"))
        _precede(Drawing, "draw_mermaid_png", lambda *_, **__: self._check("picture"))
        self.hook_http_clients()
        observe([*_WRITES, *_PROGRAMS, *_NETWORK, READ_EVENT, "open"], self._audit)

    @property
    def are_up(self) -> bool:
        return self._leave is not None

    @property
    def are_up_for_this_thread(self) -> bool:
        return self._own.leave is not None

    @contextmanager
    def allowing(self, acts: frozenset[Act]) -> Iterator[Leave]:
        if self._own.leave and not self._own.leave.acts:
            # A sealed thread imports one of the user's modules.
            yield self._own.leave
            return
        outer, own, leave = self._current, self._own.leave, Leave(acts)
        self._current = self._own.leave = leave
        try:
            yield leave
        finally:
            self._current, self._own.leave = outer, own

    def seal_this_thread(self) -> None:
        """It may do nothing, also after the load."""
        self._own.leave = Leave(frozenset())

    def hook_http_clients(self) -> None:
        """Those that are imported by now. Python's own client tells the audit hook."""
        for name in _HTTP_CLIENTS:
            module = sys.modules.get(name)
            if name not in self._hooked and module and {"Client", "AsyncClient"} <= vars(module).keys():
                self._hooked.add(name)
                for client in (module.Client, module.AsyncClient):
                    _precede(client, "send", self._sending)

    @property
    def _leave(self) -> Leave | None:
        """A statement's calls may be made on other threads, as those of a batch are."""
        return self._own.leave or self._current

    def _check(self, act: Act) -> None:
        if (leave := self._leave) is None:
            return
        if act not in leave.acts:
            stopped = Stopped(act)
            leave.stopped = leave.stopped or stopped
            raise stopped
        leave.used.add(act)

    def _graph_call(self, graph: Any, /, *arguments: Any, **options: Any) -> None:
        if self.are_up:
            self._on_graph_call(graph, arguments, options)
            self._check("call")

    def _sending(self, _client: Any, request: Any, **_: Any) -> None:
        if self.are_up:
            self._check_request(request.method, request.url.path)

    def _check_request(self, method: str, path: str) -> None:
        if method == "POST" and _MODEL_PATH.search(path):
            self._check("call")
        elif method == "POST" and _EMBEDDINGS_PATH.search(path):
            self._check("embeddings")
        elif self._own.leave:
            self._check("request")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "http.client.send":
            if self.are_up and isinstance(arguments[1], bytes) and (line := _REQUEST_LINE.match(arguments[1])):
                self._check_request(line[1].decode(), line[2].decode("latin-1"))
        # What a library's own thread does, such as a tracer's, is not the statement's doing.
        elif (self._own.leave or event == READ_EVENT) and (act := _act_of(event, arguments)) and not _is_importing(act):
            self._check(act)
            if act == "write" and self._destroys(event, arguments):
                self._check("overwrite")

    def _destroys(self, event: str, arguments: tuple[Any, ...]) -> bool:
        """Whether what was on the disk before the load would be lost."""
        path = arguments[1 if event == "os.rename" else 0]
        # A descriptor, or a file within the folder that `rmtree` has been judged for.
        if not isinstance(path, str | os.PathLike) or (event == "os.remove" and arguments[1] not in (None, -1)):
            return False
        path = os.path.abspath(path)
        if not os.path.lexists(path):
            self._created.add(path)
        is_cut = event in ("os.remove", "os.rename", "os.truncate") or (event == "open" and arguments[2] & os.O_TRUNC)
        is_lost = event == "shutil.rmtree" or (is_cut and os.path.isfile(path) and os.path.getsize(path) > 0)
        return bool(is_lost) and path not in self._created


def _precede(owner: type, name: str, check: Callable[..., None]) -> None:
    """An async method stays one, as LangChain tells by that how to call it."""
    original = getattr(owner, name)

    def plain(*arguments: Any, **options: Any) -> Any:
        check(*arguments, **options)
        return original(*arguments, **options)

    async def awaited(*arguments: Any, **options: Any) -> Any:
        return await plain(*arguments, **options)

    setattr(owner, name, functools.wraps(original)(awaited if inspect.iscoroutinefunction(original) else plain))


def _act_of(event: str, arguments: tuple[Any, ...]) -> Act | None:
    if event == READ_EVENT:
        return "secret" if arguments[0] else "terminal"
    if event in _PROGRAMS:
        return "install" if _INSTALLING.search(str(arguments[:2])) else "shell"
    if event == "socket.getaddrinfo" or (event == "socket.connect" and not _is_own_socket_pair()):
        return "request"
    if event == "socket.bind":
        return "serve" if isinstance(arguments[1], tuple) and arguments[1][1] else None
    is_write = event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    return "write" if is_write else None


def _is_own_socket_pair() -> bool:
    """On Windows an event loop connects to itself."""
    return any(frame.f_code.co_name.endswith("socketpair") for frame, _ in traceback.walk_stack(None))


def _is_importing(act: Act) -> bool:
    """A library that is stopped halfway through its import stays broken. The user's own modules run under `exec`."""
    frame = sys._getframe().f_back
    while act in ("shell", "request", "write") and frame and frame.f_code.co_name != "run_code":
        if frame.f_code.co_name == "_call_with_frames_removed":
            return True
        frame = frame.f_back
    return False
