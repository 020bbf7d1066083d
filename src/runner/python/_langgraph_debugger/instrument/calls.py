"""A callback handler that reports model and tool calls, and a model's reply as it is written."""

import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import LLMResult
from langchain_core.tracers.context import register_configure_hook
from langgraph.errors import GraphBubbleUp

from ..errors import describe_error
from ..link.host_link import HostLink
from ..link.wire import JsonObject
from ..protocol import (
    UNGATED_MODEL,
    ByHand,
    CallKind,
    ModelRequest,
    RunSettings,
    Usage,
    call_event,
    token_event,
)
from .acted_errors import class_of, telling_fields_of
from .direct_writes import Write
from .model_settings import plain_settings
from .tasks import current_task, milliseconds_since
from .tool_uses import tool_uses, without_injected
from .tries import series_around

_UNSTREAMED_TAGS = {"nostream", "langsmith:nostream"}


@dataclass
class ReplyMark:
    """What a chat model's call adds to its event, so that its reply can be found again."""

    request: ModelRequest
    parameters: dict[str, object]
    # The provider is being asked to stream only for the debugger's sake, and has sent these.
    is_made_to_stream: bool = False
    chunks: list[AIMessageChunk] = field(default_factory=list)


@dataclass
class Marks:
    """What its gate adds to a call's event."""

    reused: bool | None = None
    by_hand: ByHand | None = None
    original_input: str | None = None
    tool_call_id: str | None = None
    again: bool | None = None


@dataclass
class _OpenCall:
    started: float
    task_id: str
    kind: CallKind
    name: str
    input: str
    # As LangChain gives them. A chat model's mark has its own.
    parameters: dict[str, object] | None
    is_shown: bool
    is_structured: bool
    agent: str | None
    is_in_tool: bool
    has_shown_text: bool = False
    use_id: str | None = None
    take_writes: Callable[[], list[Write]] = list


class CallRecorder(BaseCallbackHandler):
    run_inline = True
    ignore_chain = True

    def __init__(self, link: HostLink, settings: RunSettings) -> None:
        self.link = link
        # The host may change its switches during the run.
        self.settings = settings
        self.raise_error = settings.get("isReplay", False)
        self._marks: dict[UUID, ReplyMark] = {}
        self._gated: dict[UUID, tuple[Marks, str | None]] = {}
        # Those that have had their stop, or are to have none.
        self.known_errors: list[Exception] = []
        self._order = itertools.count()
        self._open: dict[UUID, _OpenCall] = {}

    def reply_mark(self, messages: list[BaseMessage], setup: JsonObject, parameters: JsonObject) -> ReplyMark:
        return ReplyMark({"messages": self.link.hash(messages), "setup": setup, "order": next(self._order)}, parameters)

    def note_reply(self, call_id: UUID, mark: ReplyMark) -> None:
        self._marks[call_id] = mark

    def mark(self, call_id: UUID, marks: Marks, given: object) -> None:
        """Its time counts from now. `given` is its input, unless that is what LangChain tells."""
        with self.link.shield():
            self._gated[call_id] = marks, None if given is None else self.link.hash(given)
        if call := self._open.get(call_id):
            call.started = time.perf_counter()

    def end_attempt(self, call_id: UUID, error: Exception) -> Callable[[], None]:
        """For a call that LangChain takes to be going on. It gives what opens the next attempt."""
        opened = {call_id: self._open[call_id]} if call_id in self._open else {}
        self.on_llm_error(error, run_id=call_id)
        return lambda: self._open.update(opened)

    def wants_stream(self, call_id: UUID) -> bool:
        call = self._open.get(call_id)
        return self.settings["streamTokens"] and call is not None and call.is_shown and not call.is_structured

    def makes_stream(self, call_id: UUID) -> bool:
        return call_id in self._marks and self._marks[call_id].is_made_to_stream

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **event: Any) -> None:
        self._start_model(serialized, messages[0], event)

    def on_llm_start(self, serialized: Any, prompts: list[str], **event: Any) -> None:
        if self.settings.get("isReplay"):
            raise RuntimeError(UNGATED_MODEL)
        self._start_model(serialized, prompts[0], event)

    def on_llm_new_token(self, token: object, *, run_id: UUID, chunk: Any = None, **event: Any) -> None:
        if self.makes_stream(run_id) and isinstance(getattr(chunk, "message", None), AIMessageChunk):
            self._marks[run_id].chunks.append(chunk.message)
        self._show(run_id, token if isinstance(token, str) else getattr(chunk, "text", None))

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **event: Any) -> None:
        if len(response.generations[0]) != 1:
            self._marks.pop(run_id, None)
        generation = next(iter(response.generations[0]), None)
        reply = getattr(generation, "message", None) or getattr(generation, "text", None)
        if run_id in self._open and not self._open[run_id].has_shown_text:
            self._show(run_id, getattr(generation, "text", None))
        self._end(run_id, output=self.link.hash(reply), usage=_usage(reply))

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **event: Any) -> None:
        self._end(run_id, error=error)

    def on_tool_start(self, serialized: Any, input_str: str, **event: Any) -> None:
        name = event.get("name") or serialized.get("name") or "tool"
        arguments = input_str if event.get("inputs") is None else event["inputs"]
        use = next(reversed(tool_uses.get()), None)
        # An older LangChain tells the injected arguments too.
        self._start(event, "tool", name, self.link.hash(without_injected(use.tool, arguments) if use else arguments))
        if use and (call := self._open.get(event["run_id"])):
            call.use_id = use.id
            if not call.is_in_tool and (task := current_task.get()):
                call.take_writes = task.activity.direct_writes.follow()

    def on_tool_end(self, output: Any, *, run_id: UUID, **event: Any) -> None:
        self._end(run_id, output=self.link.hash(output))

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **event: Any) -> None:
        self._end(run_id, error=None if isinstance(error, GraphBubbleUp) else error)

    def on_custom_event(self, name: str, data: Any, **event: Any) -> None:
        if task := current_task.get():
            task.activity.note_event(data, str(name))

    def _show(self, call_id: UUID, text: object) -> None:
        if text and (call := self._open.get(call_id)) and call.is_shown:
            call.has_shown_text = True
            self.link.report(token_event(taskId=call.task_id, callId=str(call_id), text=str(text)))

    def _start_model(self, serialized: Any, prompt: object, event: JsonObject) -> None:
        parameters = event.get("invocation_params") or {}
        name = model_name(event.get("metadata") or {}, parameters, serialized.get("name"))
        self._start(event, "model", name, self.link.hash(prompt), parameters)

    def _start(
        self, event: JsonObject, kind: CallKind, name: str, given: str, parameters: JsonObject | None = None
    ) -> None:
        if task_id := task_id_of(event.get("metadata")):
            is_shown = _UNSTREAMED_TAGS.isdisjoint(event.get("tags") or ())
            is_structured = "ls_structured_output_format" in (event.get("options") or {})
            agent = (event.get("metadata") or {}).get("lc_agent_name") if kind == "model" else None
            agent = agent if isinstance(agent, str) else None
            is_in_tool = len(tool_uses.get()) > (kind == "tool")
            self._open[event["run_id"]] = _OpenCall(
                time.perf_counter(), task_id, kind, name, given, parameters, is_shown, is_structured, agent, is_in_tool
            )

    def _end(
        self,
        call_id: UUID,
        *,
        output: str | None = None,
        usage: Usage | None = None,
        error: BaseException | None = None,
    ) -> None:
        mark = self._marks.pop(call_id, None)
        marks, given = self._gated.pop(call_id, (Marks(), None))
        if call := self._open.pop(call_id, None):
            ended = call_event(
                taskId=call.task_id,
                callKind=call.kind,
                name=call.name,
                agent=call.agent,
                input=given or call.input,
                output=output,
                parameters=mark.parameters if mark else call.parameters and plain_settings(call.parameters),
                usage=usage,
                error=None if error is None else describe_error(error),
                errorClass=None if error is None else class_of(error),
                errorFields=None if error is None else telling_fields_of(error),
                within=None if error is None else series_around(),
                durationMs=milliseconds_since(call.started),
                request=mark.request if mark else None,
                reused=marks.reused,
                byHand=marks.by_hand,
                originalInput=marks.original_input,
                toolCallId=marks.tool_call_id,
                again=marks.again,
                useId=call.use_id,
                stateWrites=[(channel, self.link.hash(value)) for channel, value in call.take_writes()] or None,
                isInTool=call.is_in_tool or None,
            )
            self.link.report(ended)


# This also reaches a call that has callbacks of its own, or no config as on Python 3.10 in an async node.
_recorder: ContextVar[CallRecorder | None] = ContextVar("langgraph_debugger_recorder", default=None)
register_configure_hook(_recorder, inheritable=True)


@contextmanager
def recording_with(recorder: CallRecorder) -> Iterator[CallRecorder]:
    token = _recorder.set(recorder)
    try:
        yield recorder
    finally:
        _recorder.reset(token)


def recorder_among(callbacks: object) -> CallRecorder | None:
    """A thread that a node has started itself has no context, only the config that it was given."""
    handlers = [_recorder.get(), *getattr(callbacks, "handlers", ())]
    return next((handler for handler in handlers if isinstance(handler, CallRecorder)), None)


def model_name(metadata: Mapping[str, Any], parameters: JsonObject, class_name: object) -> str:
    return str(metadata.get("ls_model_name") or parameters.get("model") or class_name or "model")


def task_id_of(metadata: Mapping[str, Any] | None) -> str:
    task = current_task.get()
    return task.id if task else str((metadata or {}).get("langgraph_checkpoint_ns", "")).rpartition(":")[2]


def _usage(reply: object) -> Usage | None:
    if not (reported := getattr(reply, "usage_metadata", None)):
        return None
    return {
        "input_tokens": reported.get("input_tokens") or 0,
        "output_tokens": reported.get("output_tokens") or 0,
        "total_tokens": reported.get("total_tokens") or 0,
    }
