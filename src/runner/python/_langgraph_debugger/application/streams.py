"""Stands between a caller and LangGraph's `stream`, which every kind of call goes through, to change runs under it."""

import asyncio
import functools
import sys
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import aclosing, closing, contextmanager
from typing import Any

from langchain_core.callbacks import (
    AsyncCallbackManager,
    AsyncCallbackManagerForChainRun,
    CallbackManager,
    CallbackManagerForChainRun,
)
from langgraph.pregel import Pregel

from ..context_variables import setting
from ..instrument.internals.patching import Hook, replace
from .caller import Caller, StreamArguments, current_caller

_END = object()
# The caller's own doing, at which nothing may wait.
_LEAVING = (GeneratorExit, asyncio.CancelledError, KeyboardInterrupt, SystemExit)


def wrap_streams() -> None:
    plain_stream, plain_astream = Pregel.stream, Pregel.astream

    @functools.wraps(plain_stream)
    def stream(self: Any, input: Any, config: Any = None, **options: Any) -> Iterator[Any]:
        run: StreamArguments | None = StreamArguments(self, input, config, options)
        with _waiting(run) as caller:
            while run:
                error = None
                try:
                    with closing(_call(plain_stream, run)) as chunks:
                        while (chunk := _next(chunks, caller)) is not _END:
                            if caller.passes(chunk):
                                yield chunk
                except _LEAVING:
                    raise
                except BaseException as thrown:
                    error = thrown
                if verdict := caller.end_run(error):
                    verdict.result()
                run = caller.next_run()
            yield from caller.withheld_chunks()
            if error is not None:
                raise error

    @functools.wraps(plain_astream)
    async def astream(self: Any, input: Any, config: Any = None, **options: Any) -> AsyncIterator[Any]:
        run: StreamArguments | None = StreamArguments(self, input, config, options)
        with _waiting(run) as caller:
            while run:
                error = None
                try:
                    async with aclosing(_call(plain_astream, run)) as chunks:
                        while (chunk := await _anext(chunks, caller)) is not _END:
                            if caller.passes(chunk):
                                yield chunk
                except _LEAVING:
                    raise
                except BaseException as thrown:
                    error = thrown
                if verdict := caller.end_run(error):
                    await asyncio.wrap_future(verdict)
                run = caller.next_run()
            for chunk in caller.withheld_chunks():
                yield chunk
            if error is not None:
                raise error

    setattr(Pregel, "stream", stream)  # noqa: B010
    setattr(Pregel, "astream", astream)  # noqa: B010
    replace(CallbackManager, "on_chain_start", _start_run)
    replace(AsyncCallbackManager, "on_chain_start", _astart_run)
    replace(CallbackManagerForChainRun, "on_chain_error", _fail_run)
    replace(AsyncCallbackManagerForChainRun, "on_chain_error", _afail_run)
    replace(CallbackManagerForChainRun, "on_chain_end", _end_run)
    replace(AsyncCallbackManagerForChainRun, "on_chain_end", _end_run)


def _call(plain: Hook, run: StreamArguments) -> Any:
    return plain(run.graph, run.input, run.config, **run.options)


@contextmanager
def _waiting(arguments: Any) -> Iterator[Caller]:
    caller = Caller(arguments)
    try:
        yield caller
    finally:
        caller.leave()


def _next(chunks: Iterator[object], caller: Caller) -> object:
    with setting(current_caller, caller):
        return next(chunks, _END)


async def _anext(chunks: AsyncIterator[object], caller: Caller) -> object:
    with setting(current_caller, caller):
        try:
            return await _unknown_to_the_loop(chunks)
        except StopAsyncIteration:
            return _END


def _unknown_to_the_loop(chunks: AsyncIterator[object]) -> Awaitable[object]:
    """An event loop that ends closes all generators at once, and would trip over the wrapper that closes this one."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda _: None)
    try:
        return chunks.__anext__()
    finally:
        sys.set_asyncgen_hooks(*hooks)


def _starting_caller() -> Caller | None:
    """To the application's callbacks, the runs that replace each other are one."""
    caller = current_caller.get()
    if caller is None or not caller.expects_root_run:
        return None
    caller.expects_root_run = False
    return caller


def _start_run(original: Hook, *arguments: Any, **options: Any) -> object:
    if (caller := _starting_caller()) is None:
        return original(*arguments, **options)
    caller.root_run = caller.root_run or original(*arguments, **options)
    return caller.root_run


async def _astart_run(original: Hook, *arguments: Any, **options: Any) -> object:
    if (caller := _starting_caller()) is None:
        return await original(*arguments, **options)
    caller.root_run = caller.root_run or await original(*arguments, **options)
    return caller.root_run


def _stays_open(run: object) -> bool:
    caller = current_caller.get()
    return caller is not None and caller.root_run is run and caller.is_being_replaced


def _fail_run(original: Hook, run: object, *arguments: Any, **options: Any) -> object:
    return None if _stays_open(run) else _end_run(original, run, *arguments, **options)


def _afail_run(original: Hook, run: object, *arguments: Any, **options: Any) -> object:
    return asyncio.sleep(0) if _stays_open(run) else _end_run(original, run, *arguments, **options)


def _end_run(original: Hook, run: object, *arguments: Any, **options: Any) -> object:
    if (caller := current_caller.get()) and caller.root_run is run:
        caller.root_run = None
    return original(run, *arguments, **options)
