"""Lets debugpy attach to the runner, for line breakpoints and for Step Into a node."""

import ast
import dis
import importlib.util
import linecache
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from types import CodeType
from typing import Any

from ..errors import UserError
from ..instrument.tasks import TaskRecord, current_task
from ..protocol import ListenForDebuggerParams, ListenForDebuggerResult
from ..user_code import RUNNER_FOLDER

# The client's own breakpoints count up from zero.
_ENTRY_BREAKPOINT = -1

_entering: TaskRecord | None = None


def listen_for_debugger(params: ListenForDebuggerParams) -> ListenForDebuggerResult:
    if not importlib.util.find_spec("debugpy") and "debugpyPath" in params:
        sys.path.append(params["debugpyPath"])
    if not importlib.util.find_spec("debugpy"):
        raise UserError(f"{sys.executable} has no debugpy. Install it there, or install the Python Debugger extension.")
    host, port = _listen()
    return {
        "configuration": {
            "type": "debugpy",
            "request": "attach",
            "connect": {"host": host, "port": port},
            "subProcess": False,
            # The host shows the output already, and with credentials hidden.
            "redirectOutput": False,
            "rules": [{"path": str(RUNNER_FOLDER / "**"), "include": False}],
        }
    }


@cache
def _listen() -> tuple[str, int]:
    # Or debugpy warns about frozen modules, which hold only Python's own start-up code.
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")
    import debugpy

    debugpy.configure(subProcess=False)
    host, port = debugpy.listen(("127.0.0.1", 0))
    from _pydevd_bundle.pydevd_api import PyDevdAPI

    # The editor sends node breakpoints to every session, and debugpy would stop at each function of the same name.
    PyDevdAPI.set_function_breakpoints = lambda *_: None
    _accept_cells()
    return host, port


def _accept_cells() -> None:
    """debugpy refuses a breakpoint in a file that is not on disk, and a notebook's cells are only in linecache."""
    import pydevd_file_utils
    from _pydevd_bundle import pydevd_api

    exists, code_lines = pydevd_file_utils.exists, pydevd_api._get_code_lines

    def lines_of(source: str | CodeType) -> object:
        """debugpy moves a breakpoint on a blank line or a comment to one of these."""
        if isinstance(source, str) and _is_cell(source):
            source = compile("".join(linecache.getlines(source)), source, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        return code_lines(source)

    pydevd_file_utils.exists = lambda name: _is_cell(name) or exists(name)
    pydevd_api._get_code_lines = lines_of


def _is_cell(name: str) -> bool:
    return "#cell" in name and name in linecache.cache


def stop_on_entering(function: Callable[..., Any] | None, task: TaskRecord) -> None:
    """debugpy has no public way to stop in another frame, so this adds a breakpoint that holds once."""
    global _entering
    if function is None or not _listen.cache_info().currsize:
        return
    from _pydevd_bundle.pydevd_api import PyDevdAPI
    from _pydevd_bundle.pydevd_constants import get_global_debugger

    api, debugger, code = PyDevdAPI(), get_global_debugger(), function.__code__
    _entering = task
    # While it is there, it hides a breakpoint of the user's on the same line.
    task.when_finished.append(
        partial(api.remove_breakpoint, debugger, code.co_filename, "python-line", _ENTRY_BREAKPOINT)
    )
    lines = (line for _, line in dis.findlinestarts(code) if line and line != code.co_firstlineno)
    api.add_breakpoint(
        debugger,
        code.co_filename,
        "python-line",
        _ENTRY_BREAKPOINT,
        next(lines, code.co_firstlineno),
        condition=f"__import__('sys').modules[{__name__!r}].is_entering()",
        func_name="None",
        expression=None,
        suspend_policy="ALL",
        hit_condition=None,
        is_logpoint=False,
    )


def is_entering() -> bool:
    global _entering
    if _entering is None or current_task.get() is not _entering:
        return False
    _entering = None
    return True
