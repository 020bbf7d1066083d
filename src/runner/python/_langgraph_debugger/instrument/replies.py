"""One chat-model call, and the reply that the thread's record may have for it."""

from langchain_core.messages import AIMessage, message_chunk_to_message

from ..protocol import FIND_REPLY, FindReplyParams, FindReplyResult
from ..values.reader import Reader
from ..values.references import Unrestored
from ..values.writer import shown, write_inline
from .calls import CallRecorder, ReplyMark


class ModelCall:
    def __init__(self, recorder: CallRecorder, task_id: str, mark: ReplyMark) -> None:
        self._recorder = recorder
        self._mark = mark
        self._question = FindReplyParams(
            runId=recorder.link.run_id, taskId=task_id, request=mark.request, parameters=mark.parameters
        )

    def recorded_reply(self) -> AIMessage | None:
        if not self._recorder.reuses_replies:
            return None
        return self._reply(self._recorder.link.ask_briefly(FIND_REPLY, self._question))

    async def arecorded_reply(self) -> AIMessage | None:
        if not self._recorder.reuses_replies:
            return None
        return self._reply(await self._recorder.link.aask(FIND_REPLY, self._question))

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
