"""One chat-model call, and the reply that the host may have for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from langchain_core.messages import BaseMessage, message_chunk_to_message
from langchain_core.outputs import ChatResult

from ..protocol import CallGate, difference_event
from ..values.references import Unrestored
from ..values.writer import shown, write_inline
from .calls import CallRecorder, ReplyMark
from .gated_call import GatedCall
from .streamed_replies import is_refusal, set_aside_cut_calls


class ModelCall(GatedCall):
    def __init__(
        self, recorder: CallRecorder, task_id: str, name: str, messages: list[BaseMessage], mark: ReplyMark
    ) -> None:
        super().__init__(recorder, task_id, "model", name, messages, self._describe)
        self._mark = mark

    def begin_attempt(self, call_id: UUID) -> None:
        if self.marks.original_input:
            with self.recorder.link.shield():
                self._mark.request = {**self._mark.request, "messages": self.recorder.link.hash(self.input)}
        self._mark.chunks = []
        self.recorder.note_reply(call_id, self._mark)
        if self.is_asked:
            self.recorder.mark(call_id, self.marks, self.input if self.marks.original_input else None)

    def reply(self) -> BaseMessage:
        assert self.stand_in
        reply = message_chunk_to_message(self.stand_in())
        # Structured output whose class this process cannot name. Its parser takes a dict as well.
        if isinstance(parsed := reply.additional_kwargs.get("parsed"), Unrestored):
            reply.additional_kwargs["parsed"] = shown(write_inline(parsed))
        return reply

    @contextmanager
    def made_to_stream(self) -> Iterator[None]:
        """Swallows a provider's refusal to stream, so that the plain call can follow."""
        self.recorder.link.report(difference_event(what="streaming"))
        self._mark.is_made_to_stream = True
        try:
            yield
        except Exception as error:
            if self._mark.chunks or not is_refusal(error):
                raise
        finally:
            self._mark.is_made_to_stream = False

    def with_whole_calls(self, streamed: ChatResult) -> ChatResult:
        set_aside_cut_calls(streamed.generations[0].message, self._mark.chunks)
        return streamed

    def _describe(self, gate: CallGate) -> None:
        gate["request"] = self._mark.request
        gate["parameters"] = self._mark.parameters
