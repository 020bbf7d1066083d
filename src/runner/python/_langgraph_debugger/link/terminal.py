"""Stands in for the terminal: what user code reads from it, the host asks the user."""

import builtins
import getpass
import io
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, NamedTuple

from ..errors import Aborted, UserError
from ..protocol import PRINTED_TAIL_LENGTH, PROMPT, SourceLocation, prompt_params
from ..user_code import is_runner_file, is_user_file, location
from ..values.secret_texts import set_secret_texts
from .channel import Channel

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

# Raised with `sys.audit` before each read, with whether it is masked. A hook may throw, and then nobody is asked.
READ_EVENT = "langgraph_debugger.terminal"


class Unanswered(UserError):
    """The user cancelled the question, or the client cannot ask."""


class NoInput(Unanswered, EOFError):
    """For the user's own read, which may be ready for the end of input. A library would drop the message."""


class Reader(NamedTuple):
    """Who reads. At load, nothing is known."""

    run_id: int | None = None
    task_id: str | None = None
    call_id: str | None = None


class _Terminal:
    def __init__(self) -> None:
        self.printed = b""
        self.find_reader: Callable[[], Reader] = Reader


_terminal = _Terminal()


def know_readers_by(find_reader: Callable[[], Reader]) -> None:
    _terminal.find_reader = find_reader


class Output(io.FileIO):
    """Keeps its last bytes, which are the prompt of a read that has none."""

    def write(self, data: "ReadableBuffer", /) -> int:
        _terminal.printed = (_terminal.printed + bytes(data))[-PRINTED_TAIL_LENGTH:]
        return super().write(data)


class _Input(io.RawIOBase):
    name = "<stdin>"
    mode = "rb"

    def __init__(self, ask: Callable[[], str]) -> None:
        self._ask = ask
        self._unread = b""

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readall(self) -> bytes:
        """One answer is the whole input."""
        line, self._unread = self._unread or f"{self._ask()}\n".encode(errors="replace"), b""
        return line

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        target, line = memoryview(buffer), self.readall()
        size = min(len(target), len(line))
        target[:size], self._unread = line[:size], line[size:]
        return size


def install_terminal(channel: Channel) -> None:
    plain_input, pid = builtins.input, os.getpid()

    def ask(prompt: object = "", *, masked: bool = False) -> str:
        if os.getpid() != pid:
            raise EOFError("A process that the graph has started cannot read the terminal.")
        sys.audit(READ_EVENT, masked)
        return _ask(channel, str(prompt), masked=masked)

    def read_line(prompt: object = "", /) -> str:
        # The code may have put another stream there, with its answers. debugpy only wraps this one.
        return ask(prompt) if getattr(sys.stdin, "buffer", None) is buffer else plain_input(prompt)

    def read_masked(prompt: str = "Password: ", stream: object = None, *, echo_char: str | None = None) -> str:
        return ask(prompt, masked=True)

    buffer = io.BufferedReader(_Input(ask))
    stdin = io.TextIOWrapper(buffer, "utf-8")
    vars(sys).update(stdin=stdin, __stdin__=stdin)
    builtins.input = read_line
    vars(getpass).update(getpass=read_masked, unix_getpass=read_masked, win_getpass=read_masked)


def _ask(channel: Channel, text: str, *, masked: bool) -> str:
    files_and_lines = _callers()
    callers: list[SourceLocation] = [location(path, line) for path, line in files_and_lines if is_user_file(path)]
    printed, _terminal.printed = _terminal.printed.decode(errors="ignore"), b""
    reader = _terminal.find_reader()
    question = prompt_params(
        text=text,
        printed=printed,
        masked=masked,
        callers=callers,
        runId=reader.run_id,
        taskId=reader.task_id,
        callId=reader.call_id,
    )
    answer = channel.request(PROMPT, question).result()
    if "text" in answer:
        set_secret_texts(answer["secrets"])
        return answer["text"]
    if answer.get("isWithdrawn"):
        raise Aborted
    is_users_own = bool(files_and_lines) and is_user_file(files_and_lines[0][0])
    raise (NoInput if is_users_own else Unanswered)(answer["refusal"], callers[0] if callers else None)


def _callers() -> list[tuple[str, int]]:
    """Innermost first."""
    callers = []
    frame: FrameType | None = sys._getframe()
    while frame:
        if not is_runner_file(frame.f_code.co_filename):
            callers.append((frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return callers
