"""JSON-RPC with `Content-Length` headers over the host's two pipes."""

import itertools
import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import TypedDict, cast

from ..errors import UserError, summary_of
from ..protocol import BLOB_BATCH_SIZE, BLOBS_AHEAD, HostMethod, Notification, Params, Result, SourceLocation
from ..values.typed_numbers import revive_number
from .pipes import Incoming, Outgoing, framed
from .wire import json_bytes

# Called on the thread that reads the pipe, so it must not wait.
Handler = Callable[[str, Mapping[str, object]], Future[object]]


class _Failure(TypedDict, total=False):
    code: int
    message: str
    data: SourceLocation


class _Message(TypedDict, total=False):
    id: int
    method: str
    params: object
    result: object
    error: _Failure


class Channel:
    def __init__(self, incoming: Incoming, outgoing: Outgoing) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        # The garbage collector may close a stream, and so end its run, in the middle of a message.
        self._writing = threading.RLock()
        self._ids = itertools.count()
        self._awaited: dict[int, Future[object]] = {}

    def notify(self, method: Notification[Params], params: Params, *, flush: bool) -> None:
        """Without `flush`, it may wait to leave with the next message."""
        self._send({"method": method.name, "params": params}, flush=flush)

    def request(self, method: HostMethod[Params, Result], params: Params) -> Future[Result]:
        request_id = next(self._ids)
        answer = self._awaited[request_id] = Future()
        self._send({"id": request_id, "method": method.name, "params": params})
        return cast(Future[Result], answer)

    def listen(self, handler: Handler) -> None:
        """Returns when the host has closed the pipe."""
        blobs_ahead: dict[str, str] = {}
        while (message := self._receive()) is not None:
            if message.get("method") == BLOBS_AHEAD:
                blobs_ahead.update(cast(dict[str, str], message["params"]))
                continue
            if blobs_ahead:
                _content_of(message)["blobs"], blobs_ahead = blobs_ahead, {}
            if "method" not in message:
                self._settle(message)
            elif "id" in message:
                params = cast(Mapping[str, object], message.get("params") or {})
                self._answer_when_done(message["id"], handler(message["method"], params))

    def _settle(self, response: _Message) -> None:
        answer = self._awaited.pop(response["id"])
        # Whoever asked may have been cancelled or aborted since.
        with suppress(InvalidStateError):
            if "error" in response:
                answer.set_exception(UserError(response["error"]["message"]))
            else:
                answer.set_result(response.get("result"))

    def _answer_when_done(self, request_id: int, outcome: Future[object]) -> None:
        def answer(_: object) -> None:
            try:
                self._send({"id": request_id, "result": outcome.result()})
            except UserError as error:
                failure = _Failure(code=error.code, message=str(error))
                if error.source:
                    failure["data"] = error.source
                self._send({"id": request_id, "error": failure})
            except BaseException as error:
                self._send({"id": request_id, "error": {"code": 1, "message": summary_of(error)}})

        outcome.add_done_callback(answer)

    def _receive(self) -> _Message | None:
        length = 0
        with suppress(OSError):
            while header := self._incoming.readline().strip():
                name, _, content = header.partition(b":")
                if name.lower() == b"content-length":
                    length = int(content)
            body = self._incoming.read(length)
            if body and len(body) == length:
                return cast(_Message, json.loads(body, object_hook=revive_number))
        return None

    def _send(self, message: _Message, *, flush: bool = True) -> None:
        content = _content_of(message)
        blobs = cast(dict[str, str], content.get("blobs", {}))
        batches: Iterable[dict[str, str]] = ()
        if sum(map(len, blobs.values())) > BLOB_BATCH_SIZE:
            batches, content["blobs"] = _batches_of(blobs), {}
        body = json_bytes({"jsonrpc": "2.0", **message})
        # With the host gone, `listen` returns and the process ends.
        with self._writing, suppress(OSError):
            for batch in batches:
                self._outgoing.write(framed(json_bytes({"jsonrpc": "2.0", "method": BLOBS_AHEAD, "params": batch})))
            self._outgoing.write(framed(body))
            if flush:
                self._outgoing.flush()


def _content_of(message: _Message) -> dict[str, object]:
    content = message.get("params") or message.get("result")
    return content if isinstance(content, dict) else {}


def _batches_of(blobs: dict[str, str]) -> Iterator[dict[str, str]]:
    """Together they could be longer than any text of the host's can be."""
    batch: dict[str, str] = {}
    size = 0
    for blob_hash, text in blobs.items():
        batch[blob_hash] = text
        if (size := size + len(text)) > BLOB_BATCH_SIZE:
            yield batch
            batch, size = {}, 0
    yield batch
