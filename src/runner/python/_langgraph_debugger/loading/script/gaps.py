"""Why a name has no value, or not the one that a run of the whole file would give it."""

import linecache
import traceback
from dataclasses import dataclass

from ...protocol import LeftOutReason, SourceLocation
from ...user_code import is_user_file, location
from .guards import Act, Stopped

REASONS: dict[Act, LeftOutReason] = {
    "call": "call",
    "update": "call",
    "embeddings": "call",
    "request": "request",
    "serve": "request",
    "shell": "shell",
    "install": "shell",
    "picture": "look",
    "overwrite": "write",
    "terminal": "terminal",
}


@dataclass(frozen=True)
class Gap:
    place: SourceLocation
    code: str
    reason: LeftOutReason
    error: BaseException | None = None
    # What that statement would have given, where others have only passed it on.
    name: str = ""


class GapReached(Exception):
    """The graph depends on a statement that was left out, or that failed."""

    def __init__(self, name: str, gap: Gap) -> None:
        self.name = gap.name or name
        self.gap = gap


def gap_at(stopped: Stopped) -> Gap | None:
    """The innermost line of the user's."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(stopped.__traceback__)]
    for path, line in reversed(frames):
        if is_user_file(path):
            return Gap(location(path, line), linecache.getline(path, line).strip(), REASONS[stopped.act])
    return None
