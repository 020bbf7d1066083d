"""The error that users are meant to read, and a graph's own errors as the protocol has them."""

import traceback
from collections.abc import Iterator

from .protocol import GraphError, SourceLocation, graph_error
from .user_code import is_runner_file, is_user_file, location


class UserError(Exception):
    """The message names the cause and the next step."""

    def __init__(self, message: str, source: SourceLocation | None = None, code: int = 1) -> None:
        super().__init__(message)
        self.source = source
        self.code = code


class Aborted(BaseException):
    """Unwinds a run that the host gave up. User code and retries catch `Exception`, and asyncio hides a cancel."""


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "<the error cannot be printed>"


def summary_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {message_of(error)}".removesuffix(": ")


def source_of(error: BaseException) -> SourceLocation | None:
    """The innermost line of the user's."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((location(path, line) for path, line in reversed(frames) if is_user_file(path)), None)


def describe_error(error: BaseException) -> GraphError:
    report = traceback.TracebackException.from_exception(error)
    for part in _parts(report):
        first = next((at for at, frame in enumerate(part.stack) if is_user_file(frame.filename)), 0)
        part.stack[:] = [frame for frame in part.stack[first:] if not is_runner_file(frame.filename)]
    stack = "".join(report.format()).rstrip()
    return graph_error(name=type(error).__name__, message=message_of(error), stack=stack, source=source_of(error))


def _parts(report: traceback.TracebackException) -> Iterator[traceback.TracebackException]:
    yield report
    for cause in (report.__cause__, report.__context__):
        if cause:
            yield from _parts(cause)
