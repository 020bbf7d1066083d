"""The host's pipes. This also runs on a Python that is too old for the rest, to say so."""

import socket
import sys
from typing import BinaryIO, Protocol, cast


class Incoming(Protocol):
    def readline(self) -> bytes: ...

    def read(self, size: int, /) -> bytes: ...


class Outgoing(Protocol):
    def write(self, data: bytes, /) -> object: ...

    def flush(self) -> None: ...


def open_pipe(path: str, mode: str) -> BinaryIO:
    if sys.platform == "win32":
        return cast(BinaryIO, open(path, mode))
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(path)
        return cast(BinaryIO, connection.makefile("rb") if mode == "rb" else connection.makefile("wb"))


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
