"""Sends a model call again through its kept client, outside any run and past the model's cache."""

import asyncio
import operator
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import reduce
from typing import Any

from langchain_core.globals import get_llm_cache
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, message_chunk_to_message

from ..errors import describe_error
from ..instrument.kept_clients import Client, kept_client
from ..link.wire import JsonObject
from ..main_thread import settle
from ..protocol import TryCallParams, TryCallResult, try_call_result
from ..threads import start_own_thread
from ..values.reader import Reader
from ..values.writer import write_inline

_SYNONYMS = [
    ("model", "model_name", "model_id"),
    ("max_tokens", "max_output_tokens", "max_completion_tokens", "num_predict"),
]

OnTheLoop = Callable[[Callable[[], Awaitable[TryCallResult]]], Future[TryCallResult]]


class Tries:
    def __init__(self, on_the_loop: OnTheLoop | None) -> None:
        """An async client's connections belong to the loop that the graph runs on, if it has one."""
        self._on_the_loop = on_the_loop
        self._tasks: dict[int, asyncio.Task[Any]] = {}

    def send(self, params: TryCallParams) -> Future[TryCallResult]:
        kept = kept_client(params["key"])
        if kept and kept.is_awaited and self._on_the_loop:
            return self._on_the_loop(lambda: self._asend(kept, params))

        def send() -> TryCallResult:
            if kept is None:
                return try_call_result()
            return asyncio.run(self._asend(kept, params)) if kept.is_awaited else _send(kept, params)

        # Not on the main thread, which a provider that hangs would keep from the graph.
        outcome: Future[TryCallResult] = Future()
        start_own_thread(lambda: settle(outcome, send))
        return outcome

    def abort(self, run_id: int) -> None:
        """A call that is not awaited cannot be ended. Its reply is dropped."""
        if task := self._tasks.get(run_id):
            task.get_loop().call_soon_threadsafe(task.cancel)

    async def _asend(self, kept: Client, params: TryCallParams) -> TryCallResult:
        run_id = params["runId"]
        self._tasks[run_id] = asyncio.ensure_future(_areply(_overridden(kept, params["overrides"]), _messages(params)))
        try:
            return _replied(await self._tasks[run_id])
        except (Exception, asyncio.CancelledError) as error:
            return try_call_result(error=describe_error(error))
        finally:
            del self._tasks[run_id]


def _send(kept: Client, params: TryCallParams) -> TryCallResult:
    client, messages = _overridden(kept, params["overrides"]), _messages(params)
    try:
        return _replied(_reply(client, messages))
    except Exception as error:
        return try_call_result(error=describe_error(error))


def _messages(params: TryCallParams) -> Any:
    return Reader(params["blobs"], "borrowed").read_blob(params["messages"])


def _replied(reply: BaseMessage) -> TryCallResult:
    return try_call_result(output=write_inline(message_chunk_to_message(reply)))


# The base class's methods, as the messages and options have been through the subclass's already.
def _reply(client: Client, messages: list[BaseMessage]) -> Any:
    if client.streams:
        return reduce(operator.add, BaseChatModel.stream(client.model, messages, **client.options))
    result: Any = BaseChatModel.generate(client.model, [messages], **client.options)
    return result.generations[0][0].message


async def _areply(client: Client, messages: list[BaseMessage]) -> Any:
    if client.streams:
        chunks = BaseChatModel.astream(client.model, messages, **client.options)
        return reduce(operator.add, [chunk async for chunk in chunks])
    result: Any = await BaseChatModel.agenerate(client.model, [messages], **client.options)
    return result.generations[0][0].message


def _overridden(client: Client, overrides: JsonObject) -> Client:
    """In a copy. A name that is no field goes to the provider with the call, as `bind` would have it."""
    model, options = client.model, {**client.options}
    fields: dict[str, object] = {"cache": False} if model.cache or get_llm_cache() else {}
    for name, value in overrides.items():
        names = next((group for group in _SYNONYMS if name in group), (name,))
        own = [each for each, field in type(model).model_fields.items() if each in names or field.alias in names]
        given = [each for each in names if each in options]
        fields |= dict.fromkeys(own, value)
        options |= dict.fromkeys(given or ([] if own else [name]), value)
        if name in (extras := getattr(model, "model_kwargs", None) or {}) and own:
            fields["model_kwargs"] = {**extras, name: value}
    return replace(client, model=model.model_copy(update=fields) if fields else model, options=options)
