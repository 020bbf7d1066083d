"""Hooks every chat model where it turns to its provider, to mark each call and to answer it from the record."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any
from uuid import UUID, uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import ensure_config

from ..calls import recorder_among, task_id_of
from ..model_settings import plain_settings, setup_of
from ..replies import ModelCall
from ..streamed_replies import may_stream
from .patching import Hook, replace


def install_model_hooks() -> None:
    replace(BaseChatModel, "_generate_with_cache", _generate)
    replace(BaseChatModel, "_agenerate_with_cache", _agenerate)
    replace(BaseChatModel, "stream", _stream)
    replace(BaseChatModel, "astream", _astream)
    replace(BaseChatModel, "_should_stream", _should_stream)


def _generate(
    original: Hook, model: Any, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
) -> Any:
    call = _generating(model, messages, run_manager, {"stop": stop, **options})
    reply = call.recorded_reply() if call else None
    if (
        call
        and reply is None
        and call.wants_stream
        and _can_be_made_to_stream(model, run_manager, options, is_async=False)
    ):
        with call.made_to_stream():
            return call.with_whole_calls(original(model, messages, stop, run_manager, **options))
    return original(_answering(model, reply), messages, stop, run_manager, **options)


async def _agenerate(
    original: Hook, model: Any, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
) -> Any:
    call = _generating(model, messages, run_manager, {"stop": stop, **options})
    reply = await call.arecorded_reply() if call else None
    if (
        call
        and reply is None
        and call.wants_stream
        and _can_be_made_to_stream(model, run_manager, options, is_async=True)
    ):
        with call.made_to_stream():
            return call.with_whole_calls(await original(model, messages, stop, run_manager, **options))
    return await original(_answering(model, reply), messages, stop, run_manager, **options)


def _can_be_made_to_stream(model: Any, manager: Any, options: dict[str, Any], *, is_async: bool) -> bool:
    return (
        not model._should_stream(async_api=is_async, run_manager=manager, **options)
        and model._should_stream(async_api=is_async, **{"stream": True, **options})
        and may_stream(model, options)
    )


def _should_stream(original: Hook, model: Any, *, run_manager: Any = None, **options: Any) -> Any:
    """A handler that asks for streams would also change how LangGraph calls nodes, and where `push_message` goes."""
    recorder = run_manager and recorder_among(run_manager)
    return (recorder and recorder.makes_stream(run_manager.run_id)) or original(
        model, run_manager=run_manager, **options
    )


def _stream(original: Hook, model: Any, input: Any, config: Any = None, **options: Any) -> Iterator[Any]:
    call, config = _streaming(model, input, config, options, is_async=False)
    yield from original(_answering(model, call.recorded_reply() if call else None), input, config, **options)


async def _astream(original: Hook, model: Any, input: Any, config: Any = None, **options: Any) -> AsyncIterator[Any]:
    call, config = _streaming(model, input, config, options, is_async=True)
    chunks = original(_answering(model, await call.arecorded_reply() if call else None), input, config, **options)
    async with aclosing(chunks):
        async for chunk in chunks:
            yield chunk


def _generating(model: Any, messages: Any, manager: Any, options: dict[str, Any]) -> ModelCall | None:
    return manager and _call(model, messages, options, manager.run_id, manager, manager.metadata)


def _streaming(
    model: Any, prompt: Any, config: Any, options: dict[str, Any], *, is_async: bool
) -> tuple[ModelCall | None, Any]:
    """Gives the call its id ahead of LangChain. A model that cannot stream goes on to `_generate`."""
    if not model._should_stream(async_api=is_async, **{**options, "stream": True}):
        return None, config
    config = ensure_config(config)
    call_id = config["run_id"] = config.get("run_id") or uuid4()
    messages = model._convert_input(prompt).to_messages()
    return _call(model, messages, options, call_id, config.get("callbacks"), config.get("metadata")), config


def _call(
    model: Any, messages: list[BaseMessage], options: dict[str, Any], call_id: UUID, callbacks: Any, metadata: Any
) -> ModelCall | None:
    recorder, task_id = recorder_among(callbacks), task_id_of(metadata)
    if recorder is None or not task_id:
        return None
    with recorder.link.shield():
        parameters = plain_settings({**model._get_invocation_params(**options), **options})
        mark = recorder.mark_reply(call_id, [*messages], setup_of(model), parameters)
        return ModelCall(recorder, call_id, task_id, mark)
    return None


def _answering(model: BaseChatModel, reply: AIMessage | None) -> BaseChatModel:
    """A copy of the model that has the reply in place of its provider. All else, such as callbacks, still happens."""
    if reply is None:
        return model

    def generate(*_: object, **_options: object) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=reply)])

    def stream(*_: object, **_options: object) -> Iterator[ChatGenerationChunk]:
        yield ChatGenerationChunk(message=_as_chunk(reply))

    async def agenerate(*_: object, **_options: object) -> ChatResult:
        return generate()

    async def astream(*_: object, **_options: object) -> AsyncIterator[ChatGenerationChunk]:
        yield next(stream())

    copy = model.model_copy(update={"rate_limiter": None, "cache": False})
    vars(copy).update(_generate=generate, _stream=stream, _agenerate=agenerate, _astream=astream)
    return copy


def _as_chunk(reply: AIMessage) -> AIMessageChunk:
    calls: list[tuple[Any, str | None]] = [(call, json.dumps(call["args"])) for call in reply.tool_calls]
    calls += [(call, call["args"]) for call in reply.invalid_tool_calls]
    names = ("content", "id", "name", "additional_kwargs", "response_metadata", "usage_metadata")
    return AIMessageChunk(
        **{name: getattr(reply, name) for name in names},
        tool_call_chunks=[
            tool_call_chunk(name=call["name"], args=text, id=call["id"], index=index)
            for index, (call, text) in enumerate(calls)
        ],
    )
