"""The tool calls that the running code is inside of."""

from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from ..context_variables import setting


@dataclass
class ToolUse:
    id: str
    tool: Any


# The outermost comes first.
tool_uses: ContextVar[tuple[ToolUse, ...]] = ContextVar("langgraph_debugger_tool_uses", default=())


def using(tool: object) -> AbstractContextManager[None]:
    return setting(tool_uses, (*tool_uses.get(), ToolUse(uuid4().hex, tool)))


def without_injected(tool: Any, given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    if hasattr(tool, "_filter_injected_args"):
        return tool._filter_injected_args(given)
    with suppress(Exception):
        injected = tool.get_input_schema().model_fields.keys() - tool.tool_call_schema.model_fields.keys()
        return {key: value for key, value in given.items() if key not in injected}
    return {**given}
