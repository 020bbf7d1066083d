"""A chat model that answers by rule, so that the examples run with no key and no network."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool

from .rules import reply_to, text_of

# Slow enough to watch a reply being written.
SECONDS_PER_WORD = 0.025


class StandInModel(BaseChatModel):
    model: str = "stand-in"

    @property
    def _llm_type(self) -> str:
        return self.model

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=AIMessage(**self._answer(messages, options)))])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        fields = self._answer(messages, options)
        for word in words_of(fields["content"]):
            time.sleep(SECONDS_PER_WORD)
            yield ChatGenerationChunk(message=AIMessageChunk(word))
        yield ChatGenerationChunk(message=AIMessageChunk(**{**fields, "content": ""}))

    def _answer(self, messages: list[BaseMessage], options: dict[str, Any]) -> dict[str, Any]:
        text, calls = reply_to(messages, [tool["function"]["name"] for tool in options.get("tools", [])])
        sent = sum(len(words_of(text_of(message))) for message in messages)
        written = len(words_of(text)) + sum(len(words_of(json.dumps(call, indent=1))) for call in calls)
        return {
            "content": text,
            "tool_calls": [{**call, "id": f"call_{uuid4().hex[:8]}"} for call in calls],
            "usage_metadata": {"input_tokens": sent, "output_tokens": written, "total_tokens": sent + written},
            "response_metadata": {"model_name": self.model, "finish_reason": "tool_calls" if calls else "stop"},
        }


def words_of(text: str) -> list[str]:
    """Each word counts as one token."""
    return re.findall(r"\S+\s*", text)
