"""Tells the user's own source files from Python's, the installed packages' and the runner's.

It goes by their names alone: `langgraph dev` fails a run that touches the disk on its event loop.
"""

import inspect
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import FrameType

from .protocol import SourceLocation

RUNNER_FOLDER = Path(__file__).resolve().parent.parent
# The editor's debugpy lies in its extension's folder.
_INSTALLED = re.compile(r"[\\/](site-packages|dist-packages|libs[\\/]debugpy)[\\/]")
_CELL = re.compile(r"(.*\.ipynb)#cell(\d+)", re.IGNORECASE)
# A notebook's module has this attribute. As in a kernel, it has no `__file__`.
NOTEBOOK_MARK = "__notebook__"
_FIRST_FOLDER = os.getcwd()


def absolute(path: str | Path) -> str:
    return os.path.normpath(os.path.join(_FIRST_FOLDER, path))


def _as_prefix(path: str | Path) -> str:
    return os.path.normcase(absolute(path)) + os.sep


_RUNNER = _as_prefix(Path(__file__).parent.parent), _as_prefix(RUNNER_FOLDER)
_STANDARD_LIBRARY = _as_prefix(Path(os.__file__).parent), _as_prefix(Path(os.__file__).resolve().parent)


@cache
def is_runner_file(path: str) -> bool:
    return _as_prefix(path).startswith(_RUNNER)


def is_installed(path: str) -> bool:
    if _INSTALLED.search(path) or is_runner_file(path):
        return True
    return _as_prefix(path).startswith(_STANDARD_LIBRARY)


@cache
def is_user_file(path: str) -> bool:
    return bool(_CELL.fullmatch(path)) or (path.endswith(".py") and not is_installed(path))


def cell_file(notebook: str, cell: int) -> str:
    """The file name of a cell's code."""
    return f"{notebook}#cell{cell}"


def is_user_module(module: object) -> bool:
    # `getattr` would make a lazy module import itself.
    path = inspect.getattr_static(module, "__file__", None)
    return is_user_file(path) if isinstance(path, str) else inspect.getattr_static(module, NOTEBOOK_MARK, False) is True


def location(path: str, line: int) -> SourceLocation:
    if cell := _CELL.fullmatch(path):
        return {"path": cell[1], "cell": int(cell[2]), "line": line}
    return {"path": absolute(path), "line": line}


def stack_frames() -> Iterator[FrameType]:
    """From the one that goes through them, outwards."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def calling_line() -> SourceLocation | None:
    """The innermost line of the user's on the current stack."""
    frame: FrameType | None = sys._getframe()
    while frame and not is_user_file(frame.f_code.co_filename):
        frame = frame.f_back
    return location(frame.f_code.co_filename, frame.f_lineno) if frame else None
