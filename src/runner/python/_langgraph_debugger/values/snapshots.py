"""Turns live values into blobs, and writes again only what has changed since it last saw them."""

from base64 import urlsafe_b64encode
from collections.abc import Callable, Collection
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from langchain_core.messages import BaseMessage

from ..wire import Json, JsonObject, json_bytes
from .writer import Writer

LIST_WIDTH = 16


@dataclass(slots=True)
class _Blob:
    value: object
    hash: str
    is_current: Callable[[], bool]
    lacked_id: bool


class Snapshot(NamedTuple):
    value: object
    hash: str
    # Of a list's items, or of any other value as a whole.
    blobs: list[_Blob]


class Snapshots:
    def __init__(self, sink: Callable[[str, bytes], None]) -> None:
        self._sink = sink
        # By `id` of the value, which a blob keeps alive.
        self._recent: dict[int, _Blob] = {}
        self._older: dict[int, _Blob] = {}
        self._recent_groups: dict[tuple[str, ...], str] = {}
        self._older_groups: dict[tuple[str, ...], str] = {}

    def take(self, value: Any) -> Snapshot:
        if type(value) is not list:
            blob = self._blob(value, set())
            return Snapshot(value, blob.hash, [blob])
        around = {id(value)}
        blobs = [self._blob(item, around) for item in value.copy()]
        return Snapshot(value, self._store(self._list_node(blobs)), blobs)

    def forget_unused(self) -> None:
        """Lets go of the values that nobody has asked for since the call before this one."""
        self._older, self._recent = self._recent, {}
        self._older_groups, self._recent_groups = self._recent_groups, {}

    def changed_in_place(self, snapshot: Snapshot, written: Collection[int]) -> bool:
        """`written` has the `id` of each value that the step's tasks wrote to the same key."""
        items = snapshot.value if type(snapshot.value) is list else [snapshot.value]
        return len(items) != len(snapshot.blobs) or any(
            not (item is blob.value and blob.is_current()) and self._differs(item, blob, written)
            for item, blob in zip(items, snapshot.blobs, strict=False)
        )

    def _differs(self, item: object, blob: _Blob, written: Collection[int]) -> bool:
        if item is blob.value and isinstance(item, BaseMessage):
            # Changing a message and returning it is how LangChain's own middleware edits one.
            if id(item) in written:
                return False
            # `add_messages` stamps ids in place, and a router's view of the state runs it inside the task.
            if blob.lacked_id:
                item = item.model_copy(update={"id": None})
        return self._blob(item, set()).hash != blob.hash

    def _blob(self, value: object, around: set[int]) -> _Blob:
        identity = id(value)
        blob = self._recent.get(identity) or self._older.get(identity)
        if blob is None or not blob.is_current():
            writer = Writer(self._split, around)
            lacked_id = isinstance(value, BaseMessage) and value.id is None
            blob = _Blob(value, self._store(writer.write(value)), writer.is_current, lacked_id)
            # What a list that holds itself has at that place is not the list's own blob.
            if identity in around:
                return blob
        self._recent[identity] = blob
        return blob

    def _split(self, items: list[Any], around: set[int]) -> JsonObject:
        return self._list_node([self._blob(item, around) for item in items])

    def _list_node(self, blobs: list[_Blob]) -> JsonObject:
        refs, height, span = [blob.hash for blob in blobs], 0, LIST_WIDTH
        while len(refs) > LIST_WIDTH:
            groups = [tuple(refs[start : start + LIST_WIDTH]) for start in range(0, len(refs), LIST_WIDTH)]
            refs = [self._group(group, min(span, len(blobs) - at * span), height) for at, group in enumerate(groups)]
            height, span = height + 1, span * LIST_WIDTH
        return {"$lg": "list", "length": len(blobs), "height": height, "refs": refs}

    def _group(self, refs: tuple[str, ...], length: int, height: int) -> str:
        known = self._recent_groups.get(refs) or self._older_groups.get(refs)
        group_hash = known or self._store({"$lg": "list", "length": length, "height": height, "refs": refs})
        self._recent_groups[refs] = group_hash
        return group_hash

    def _store(self, value: Json) -> str:
        text = json_bytes(value)
        blob_hash = urlsafe_b64encode(sha256(text).digest())[:22].decode()
        self._sink(blob_hash, text)
        return blob_hash
