"""With `streamTokens`: when a reply that was asked for whole may be streamed, and what it then needs to be harmless."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.globals import get_llm_cache
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.messages.tool import invalid_tool_call

# The parsers of structured output rely on the form of a whole reply.
_STRUCTURED_OUTPUT = ("response_format", "response_json_schema", "output_config")
_REFUSALS = (400, 422, 501)


def may_stream(model: BaseChatModel, options: Mapping[str, Any]) -> bool:
    has_cache = model.cache is not False and (model.cache or get_llm_cache()) is not None
    choices = options.get("n") or getattr(model, "n", None) or 1
    if has_cache or choices != 1 or any(options.get(name) for name in _STRUCTURED_OUTPUT):
        return False
    # A subclass that has only changed `_generate` would be passed over.
    methods = ({"_generate", "_agenerate", "_stream", "_astream"} & vars(cls).keys() for cls in type(model).__mro__)
    return not next(filter(None, methods)).isdisjoint({"_stream", "_astream"})


def is_refusal(error: Exception) -> bool:
    """Google's client has the status in its cause."""
    return any(
        getattr(each, name, None) in _REFUSALS for each in (error, error.__cause__) for name in ("status_code", "code")
    )


def set_aside_cut_calls(reply: object, chunks: Sequence[AIMessageChunk]) -> None:
    """LangChain completes arguments that were cut off, so that `{"n":12` would run although the model meant 1200."""
    if not isinstance(reply, AIMessage) or not reply.tool_calls or not chunks:
        return
    for sent in add_ai_message_chunks(*chunks).tool_call_chunks:
        others = [call for call in reply.tool_calls if call["id"] != sent["id"]]
        if len(others) < len(reply.tool_calls) and not _is_json(sent["args"] or "{}"):
            error = "The arguments are not whole JSON."
            reply.tool_calls = others
            reply.invalid_tool_calls.append(
                invalid_tool_call(name=sent["name"], args=sent["args"], id=sent["id"], error=error)
            )


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except ValueError:
        return False
    return True
