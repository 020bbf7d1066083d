"""Hooks every chat model where it turns to its provider, to mark each call and to take it through its gate."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import ensure_config

from ..calls import model_name, recorder_among, task_id_of
from ..kept_clients import keep_client
from ..model_settings import parameters_of, setup_of
from ..replies import ModelCall
from ..shadows.scope import refuse_in_replay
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
    call = _generating(model, messages, run_manager, {"stop": stop, **options}, is_async=False)
    if not call:
        return original(model, messages, stop, run_manager, **options)
    call.before()
    while True:
        call.begin_attempt(run_manager.run_id)
        try:
            if _is_made_to_stream(call, model, run_manager, options, is_async=False):
                with call.made_to_stream():
                    return call.with_whole_calls(original(model, call.input, stop, run_manager, **options))
            return original(_answering(model, call), call.input, stop, run_manager, **options)
        except Exception as error:
            if not call.is_asked_after(error):
                raise
            reopen = call.recorder.end_attempt(run_manager.run_id, error)
            if not call.is_taken_up_again(error):
                raise
            reopen()


async def _agenerate(
    original: Hook, model: Any, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
) -> Any:
    call = _generating(model, messages, run_manager, {"stop": stop, **options}, is_async=True)
    if not call:
        return await original(model, messages, stop, run_manager, **options)
    await call.abefore()
    while True:
        call.begin_attempt(run_manager.run_id)
        try:
            if _is_made_to_stream(call, model, run_manager, options, is_async=True):
                with call.made_to_stream():
                    return call.with_whole_calls(await original(model, call.input, stop, run_manager, **options))
            return await original(_answering(model, call), call.input, stop, run_manager, **options)
        except Exception as error:
            if not call.is_asked_after(error):
                raise
            reopen = call.recorder.end_attempt(run_manager.run_id, error)
            if not await call.ais_taken_up_again(error):
                raise
            reopen()


def _is_made_to_stream(call: ModelCall, model: Any, manager: Any, options: dict[str, Any], *, is_async: bool) -> bool:
    return (
        not call.stand_in
        and call.recorder.wants_stream(manager.run_id)
        and not model._should_stream(async_api=is_async, run_manager=manager, **options)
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
    if not call:
        yield from original(model, input, config, **options)
        return
    call.before()
    is_partial = False
    while True:
        try:
            with closing(original(*_streamed_attempt(call, model, input, config), **options)) as chunks:
                for chunk in chunks:
                    is_partial = True
                    yield chunk
        except Exception as error:
            if not call.is_taken_up_again(error, is_partial=is_partial):
                raise
        else:
            return


async def _astream(original: Hook, model: Any, input: Any, config: Any = None, **options: Any) -> AsyncIterator[Any]:
    call, config = _streaming(model, input, config, options, is_async=True)
    if call:
        await call.abefore()
    is_partial = False
    while True:
        try:
            arguments = _streamed_attempt(call, model, input, config) if call else (model, input, config)
            async with aclosing(original(*arguments, **options)) as chunks:
                async for chunk in chunks:
                    is_partial = True
                    yield chunk
        except Exception as error:
            if not call or not await call.ais_taken_up_again(error, is_partial=is_partial):
                raise
        else:
            return


def _streamed_attempt(call: ModelCall, model: Any, prompt: Any, config: Any) -> tuple[Any, Any, Any]:
    """Gives it its id ahead of LangChain."""
    call_id = config.pop("run_id", None) or uuid4()
    call.begin_attempt(call_id)
    return _answering(model, call), call.input if call.marks.original_input else prompt, {**config, "run_id": call_id}


def _generating(
    model: Any, messages: Any, manager: Any, options: dict[str, Any], *, is_async: bool
) -> ModelCall | None:
    return manager and _call(model, messages, options, manager, manager.metadata, is_async=is_async, is_stream=False)


def _streaming(
    model: Any, prompt: Any, config: Any, options: dict[str, Any], *, is_async: bool
) -> tuple[ModelCall | None, Any]:
    """A model that cannot stream goes on to `_generate`."""
    if not model._should_stream(async_api=is_async, **{**options, "stream": True}):
        return None, config
    config = ensure_config(config)
    messages = model._convert_input(prompt).to_messages()
    return _call(
        model, messages, options, config.get("callbacks"), config["metadata"], is_async=is_async, is_stream=True
    ), config


def _call(
    model: Any,
    messages: list[BaseMessage],
    options: dict[str, Any],
    callbacks: Any,
    metadata: Any,
    *,
    is_async: bool,
    is_stream: bool,
) -> ModelCall | None:
    recorder, task_id = recorder_among(callbacks), task_id_of(metadata)
    if recorder is None or not task_id:
        refuse_in_replay()
        return None
    with recorder.link.shield():
        parameters = parameters_of(model, options)
        mark = recorder.reply_mark([*messages], setup_of(model), parameters)
        streams = is_stream or bool(model._should_stream(async_api=is_async, run_manager=callbacks, **options))
        mark.request["resend"] = keep_client(model, options, streams=streams, is_awaited=is_async)
        # A streamed call has not yet been given the name that its event will have.
        own = {} if "ls_model_type" in metadata else model._get_ls_params(**options)
        return ModelCall(
            recorder, task_id, model_name({**metadata, **own}, parameters, model.get_name()), messages, mark
        )
    return None


def _answering(model: BaseChatModel, call: ModelCall) -> BaseChatModel:
    """A copy of the model that has the host's answer in place of its provider. Callbacks and all else still happen."""
    if not call.stand_in:
        return model

    def generate(*_: object, **_options: object) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=call.reply())])

    def stream(*_: object, **_options: object) -> Iterator[ChatGenerationChunk]:
        yield ChatGenerationChunk(message=_as_chunk(call.reply()))

    async def agenerate(*_: object, **_options: object) -> ChatResult:
        return generate()

    async def astream(*_: object, **_options: object) -> AsyncIterator[ChatGenerationChunk]:
        yield next(stream())

    copy = model.model_copy(update={"rate_limiter": None, "cache": False})
    vars(copy).update(_generate=generate, _stream=stream, _agenerate=agenerate, _astream=astream)
    vars(copy).update(
        _stream_chat_model_events=None, _astream_chat_model_events=None, _requires_finish_signal=lambda: False
    )
    return copy


def _as_chunk(reply: Any) -> AIMessageChunk:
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
