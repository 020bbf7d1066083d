"""An application's ends of the host's pipes, at which its own threads never wait."""

import io
import selectors
import socket
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from queue import SimpleQueue

_READ_SIZE = 1 << 16
_JOINED_SIZE = 1 << 18
_SEND_BUFFER = 1 << 22
# An application may have told SIGPIPE to end it.
_NO_SIGNAL = getattr(socket, "MSG_NOSIGNAL", 0)
_RETRY_SECONDS = 0.25
_BUSY_TRIES = 200
_BUSY_SECONDS = 0.02


class SocketEnd:
    def __init__(self, path: str, greeting: bytes) -> None:
        """A local socket connects, or fails to, at once."""
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._socket.setblocking(False)
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
            self._socket.connect(path)
            self._socket.send(greeting, _NO_SIGNAL)
        except OSError:
            self._socket.close()
            raise

    def receive(self) -> bytes:
        self._socket.setblocking(True)
        return self._socket.recv(_READ_SIZE)

    def send_now(self, data: memoryview) -> int:
        try:
            return self._socket.send(data, _NO_SIGNAL)
        except BlockingIOError:
            return 0

    def send_when_able(self, data: memoryview) -> int:
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_WRITE)
            # The system calls it writable only once most of it is free, and the exit must see progress before that.
            selector.select(_RETRY_SECONDS)
        return self.send_now(data)

    def close(self) -> None:
        self._socket.close()


class NamedPipeEnd:
    """Every use of one may wait, so the thread that uses it also opens it."""

    def __init__(self, path: str, greeting: bytes) -> None:
        self._path = path
        self._greeting = greeting
        self._file: io.FileIO | None = None

    def receive(self) -> bytes:
        return self._opened().read(_READ_SIZE)

    def send_now(self, _data: memoryview) -> int:
        return 0

    def send_when_able(self, data: memoryview) -> int:
        return self._opened().write(data[:_JOINED_SIZE])

    def close(self) -> None:
        """That would wait for the thread that reads. The host's end has gone, and Windows does not fork."""

    def _opened(self) -> io.FileIO:
        tries_left = _BUSY_TRIES
        while self._file is None:
            try:
                self._file = io.FileIO(self._path, "r+")
            except OSError as error:
                # The host takes only a few processes at the same moment.
                if isinstance(error, FileNotFoundError) or not (tries_left := tries_left - 1):
                    raise
                time.sleep(_BUSY_SECONDS)
            else:
                self._file.write(self._greeting)
        return self._file


PipeEnd = SocketEnd | NamedPipeEnd


def open_end(path: str, greeting: bytes) -> PipeEnd:
    return (NamedPipeEnd if sys.platform == "win32" else SocketEnd)(path, greeting)


class Inbox:
    """Python's own buffered reader has a lock, on which a fork or the interpreter's exit would trip."""

    def __init__(self, end: PipeEnd) -> None:
        self._end = end
        self._unread = bytearray()

    def readline(self) -> bytes:
        while b"\n" not in self._unread and self._fill():
            pass
        return self.read(self._unread.find(b"\n") + 1)

    def read(self, size: int, /) -> bytes:
        while len(self._unread) < size and self._fill():
            pass
        data = bytes(self._unread[:size])
        del self._unread[:size]
        return data

    def _fill(self) -> bool:
        data = self._end.receive()
        self._unread += data
        return bool(data)


class Outbox:
    """What fits into the pipe leaves at once, and so survives a signal. The rest waits for `send_the_rest`."""

    def __init__(self, end: PipeEnd) -> None:
        self._end = end
        self._waiting: deque[memoryview] = deque()
        self._sending = threading.Lock()
        self._news: SimpleQueue[None] = SimpleQueue()
        self._written = self._sent = 0
        self._is_closed = False

    @property
    def backlog(self) -> int:
        return 0 if self._is_closed else self._written - self._sent

    def write(self, data: bytes, /) -> None:
        if not self._is_closed:
            self._written += len(data)
            self._waiting.append(memoryview(data))

    def flush(self) -> None:
        self._send(may_wait=False)
        if self._waiting:
            self._news.put(None)

    def send_the_rest(self) -> None:
        """For a thread of its own."""
        while not self._is_closed:
            self._news.get()
            self._send(may_wait=True)

    def close(self) -> None:
        self._is_closed = True
        self._waiting = deque()
        self._news.put(None)

    def _send(self, *, may_wait: bool) -> None:
        if not self._sending.acquire(may_wait):
            return
        waiting = self._waiting
        try:
            while waiting and not self._is_closed:
                if len(waiting) > 1:
                    waiting.appendleft(_joined(waiting))
                count = (self._end.send_when_able if may_wait else self._end.send_now)(waiting[0])
                self._sent += count
                if count == len(waiting[0]):
                    waiting.popleft()
                    continue
                waiting[0] = waiting[0][count:]
                if not may_wait:
                    return
        except (OSError, ValueError):
            self.close()
        finally:
            self._sending.release()


def _joined(waiting: deque[memoryview]) -> memoryview:
    """Takes the first few, to be sent as one."""
    parts = [waiting.popleft()]
    size = len(parts[0])
    while waiting and (size := size + len(waiting[0])) < _JOINED_SIZE:
        parts.append(waiting.popleft())
    return memoryview(b"".join(parts)) if len(parts) > 1 else parts[0]
