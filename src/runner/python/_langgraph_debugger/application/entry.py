"""Starts the runner in an application that has just imported LangGraph. It also runs on a Python that is too old."""

import json
import os
import sys
from typing import BinaryIO

from ..link.pipes import framed, open_pipe

# As in protocol.py, which such a Python cannot read.
_ADDRESS_VARIABLE = "LANGGRAPH_DEBUGGER_ADDRESS"
_OLDEST_PYTHON = (3, 10)

_open_pipes: "list[BinaryIO]" = []


def start() -> None:
    address = os.environ.get(_ADDRESS_VARIABLE)
    if not address:
        return
    if tuple(sys.version_info) < _OLDEST_PYTHON:
        oldest = ".".join(map(str, _OLDEST_PYTHON))
        _excuse(address, f"{sys.executable} is too old to be recorded. Run the command on Python {oldest} or later.")
    elif trouble := _trouble_joining(address):
        _excuse(address, trouble)


def _trouble_joining(address: str) -> "str | None":
    from ..errors import UserError, summary_of
    from ..loading.failures import ANOTHER_PYTHON
    from ..loading.library import requiring_langgraph

    try:
        with requiring_langgraph():
            from .process import join

            join(address)
    except UserError as error:
        # The command has chosen its interpreter itself.
        return str(error).replace(f", or {ANOTHER_PYTHON}", "")
    except Exception as error:
        return f"The debugger could not start in {sys.executable}: {summary_of(error)}. Please report this."
    return None


def _excuse(address: str, message: str) -> None:
    process_id = os.urandom(16).hex().encode()
    for end in ("in", "out"):
        _open_pipes.append(pipe := open_pipe(f"{address}-{end}", "wb"))
        pipe.write(process_id)
        pipe.flush()
    for method, params in (("joined", {"language": "python"}), ("trouble", {"message": message})):
        pipe.write(framed(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode()))
    pipe.flush()
