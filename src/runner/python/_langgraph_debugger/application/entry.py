"""Starts the runner in an application that has just imported LangGraph. It also runs on a Python that is too old."""

import os
import sys

from .excuse import excuse

# As in protocol.py, which such a Python cannot read.
_ADDRESS_VARIABLE = "LANGGRAPH_DEBUGGER_ADDRESS"
_OLDEST_PYTHON = (3, 10)


def start() -> None:
    address = os.environ.get(_ADDRESS_VARIABLE)
    if not address:
        return
    if tuple(sys.version_info) < _OLDEST_PYTHON:
        oldest = ".".join(map(str, _OLDEST_PYTHON))
        excuse(address, f"{sys.executable} is too old to be recorded. Run the command on Python {oldest} or later.")
    elif trouble := _trouble_joining(address):
        excuse(address, trouble)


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
