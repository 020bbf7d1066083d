"""One chat-model call, and the reply that the thread's record may have for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from langchain_core.messages import AIMessage, message_chunk_to_message
from langchain_core.outputs import ChatResult

from ..protocol import FIND_REPLY, FindReplyParams, FindReplyResult, difference_event
from ..values.reader import Reader
from ..values.references import Unrestored
from ..values.writer import shown, write_inline
from .calls import CallRecorder, ReplyMark
from .streamed_replies import is_refusal, set_aside_cut_calls


class ModelCall:
    def __init__(self, recorder: CallRecorder, call_id: UUID, task_id: str, mark: ReplyMark) -> None:
        self.wants_stream = recorder.wants_stream(call_id)
        self._recorder = recorder
        self._mark = mark
        self._question = FindReplyParams(
            runId=recorder.link.run_id, taskId=task_id, request=mark.request, parameters=mark.parameters
        )

    def recorded_reply(self) -> AIMessage | None:
        if not self._recorder.settings["reuseModelReplies"]:
            return None
        return self._reply(self._recorder.link.ask_briefly(FIND_REPLY, self._question))

    async def arecorded_reply(self) -> AIMessage | None:
        if not self._recorder.settings["reuseModelReplies"]:
            return None
        return self._reply(await self._recorder.link.aask(FIND_REPLY, self._question))

    @contextmanager
    def made_to_stream(self) -> Iterator[None]:
        """Swallows a provider's refusal to stream, so that the plain call can follow."""
        self._recorder.link.report(difference_event(what="streaming"))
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

    def _reply(self, answer: FindReplyResult) -> AIMessage | None:
        if "reply" not in answer:
            return None
        reply = message_chunk_to_message(Reader(answer["blobs"]).read_blob(answer["reply"]["message"]))
        if not isinstance(reply, AIMessage):
            return None
        if not answer["reply"]["keepsId"]:
            reply.id = None
        # Structured output whose class this process cannot name. Its parser takes a dict as well.
        if isinstance(parsed := reply.additional_kwargs.get("parsed"), Unrestored):
            reply.additional_kwargs["parsed"] = shown(write_inline(parsed))
        self._mark.is_reused = True
        return reply
