"""Stands around `BaseTool.run`, which every tool goes through. Callbacks still run for an answer from the host."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, ToolException

from ...protocol import CallGate
from ..calls import recorder_among, task_id_of
from ..gated_call import GatedCall
from ..shadows.scope import refuse_in_replay
from ..tool_uses import using, without_injected
from .patching import Hook, replace


def install_tool_hooks() -> None:
    replace(BaseTool, "run", _run)
    replace(BaseTool, "arun", _arun)


def _run(original: Hook, tool: Any, tool_input: Any, *rest: Any, **options: Any) -> Any:
    with using(tool):
        call = _ToolCall.of(tool, tool_input, options)
        if call is None:
            return original(tool, tool_input, *rest, **options)
        call.gated.before()
        while True:
            try:
                result = call.attempt(original, rest)
            except Exception as error:
                if not call.gated.is_taken_up_again(error):
                    raise
            else:
                failure = call.failure_in(result)
                if failure is None or not call.gated.is_taken_up_again(failure):
                    return result


async def _arun(original: Hook, tool: Any, tool_input: Any, *rest: Any, **options: Any) -> Any:
    with using(tool):
        call = _ToolCall.of(tool, tool_input, options)
        if call is None:
            return await original(tool, tool_input, *rest, **options)
        await call.gated.abefore()
        while True:
            try:
                result = await call.attempt(original, rest)
            except Exception as error:
                if not await call.gated.ais_taken_up_again(error):
                    raise
            else:
                failure = call.failure_in(result)
                if failure is None or not await call.gated.ais_taken_up_again(failure):
                    return result


class _ToolCall:
    def __init__(self, tool: Any, given: Any, options: dict[str, Any], gate: Callable[..., GatedCall]) -> None:
        self._tool = tool
        self._given = given
        self._options = options
        self._own = without_injected(tool, given)
        self.gated = gate(options.get("run_name") or tool.name, self._own, self._add_details)

    @staticmethod
    def of(tool: Any, given: Any, options: dict[str, Any]) -> "_ToolCall | None":
        recorder, task_id = recorder_among(options.get("callbacks")), task_id_of(options.get("metadata"))
        if recorder is None or not task_id or not recorder.link.asks_at_calls:
            refuse_in_replay()
            return None
        with recorder.link.shield():
            return _ToolCall(tool, given, options, lambda *call: GatedCall(recorder, task_id, "tool", *call))
        return None

    def attempt(self, original: Hook, rest: tuple[Any, ...]) -> Any:
        gated, given, options = self.gated, self._given, self._options
        self._options = {**options, "run_id": None}
        call_id = options.get("run_id") or uuid4()
        gated.recorder.mark(call_id, gated.marks, gated.input)
        if gated.marks.original_input:
            injected = given.keys() - self._own.keys() if isinstance(given, dict) else ()
            given = {**gated.input, **{key: given[key] for key in injected}} if injected else gated.input
        tool = _answering(self._tool, gated.stand_in, checks=gated.checks_arguments) if gated.stand_in else self._tool
        return original(tool, given, *rest, **{**options, "run_id": call_id})

    def failure_in(self, result: object) -> Exception | None:
        """A tool may give its failure as its result, as those of an MCP server do."""
        has_failed = isinstance(result, ToolMessage) and result.status == "error" and not self.gated.stand_in
        return ToolException(_text_of(result)) if has_failed else None

    def _add_details(self, gate: CallGate) -> None:
        if isinstance(call_id := self._options.get("tool_call_id"), str):
            gate["toolCallId"] = call_id
        # An argument's type may have no JSON Schema.
        with suppress(Exception):
            schema = self._tool.tool_call_schema
            gate["schema"] = schema if isinstance(schema, dict) else schema.model_json_schema()


def _text_of(message: Any) -> str:
    blocks = message.content if isinstance(message.content, list) else [message.content]
    return "".join(str(block.get("text", "") if isinstance(block, dict) else block) for block in blocks)


def _answering(tool: BaseTool, answer: Callable[[], object], *, checks: bool) -> BaseTool:
    """A copy of the tool whose function is `answer`. Unless it `checks`, it takes any arguments."""

    def arguments(*given: Any) -> tuple[tuple[()], dict[str, object]]:
        if checks:
            tool._to_args_and_kwargs(*given)
        return (), {}

    def run() -> object:
        return answer()

    async def arun() -> object:
        return answer()

    copy: BaseTool = tool.model_copy(update={"response_format": "content"})
    vars(copy).update(_run=run, _arun=arun, _to_args_and_kwargs=arguments)
    return copy
