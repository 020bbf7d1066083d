"""Turns live values into blobs, and writes again only what has changed since it last saw them."""

import itertools
import operator
from base64 import urlsafe_b64encode
from collections.abc import Callable, Collection
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple, TypeGuard

from langchain_core.messages import BaseMessage

from ..link.wire import Json, JsonObject, json_bytes
from ..protocol import LIST_WIDTH, LONGEST_ITEMISED_LIST, NUMBER_GROUP_WIDTH
from .pieces import Splitter
from .recent import Recent
from .watch import Watch
from .writer import WatchedGroup, Writer, write_inline

_WATCH_SIZE = 1000


@dataclass(slots=True)
class _Blob:
    value: object
    hash: str
    watch: Watch
    lacked_id: bool


@dataclass(slots=True)
class _Group:
    """The items of one `ListNode` at height 0. Checking them together is several times quicker."""

    blobs: list[_Blob]
    watch: Watch
    hash: str | None = None
    # Its key among the recent ones, if it is full, and each item is a message with an id.
    settled: tuple[int, ...] | None = None


class Snapshot(NamedTuple):
    value: object
    hash: str
    # A list's items, or any other value as a whole.
    items: list[object]
    groups: list[_Group]
    # Its first groups, as far as the last look for a change in place has found them settled and as they were.
    checked: list[_Group]


class Snapshots:
    def __init__(self, sink: Callable[[str, bytes], None]) -> None:
        self._sink = sink
        # Blobs by the `id` of their value, which they keep alive, and groups by those of their items.
        self._recent = Recent()
        self._arrivals = itertools.count()
        self._splitter = Splitter(self._store_text, self._recent)

    def take(self, value: object, vouched: Snapshot | None = None) -> Snapshot:
        """`vouched` has just been checked, and nothing since can have changed a message that has an id."""
        if not _is_split(value):
            blob = self._blob(value, set())
            return Snapshot(value, blob.hash, [value], [_Group([blob], blob.watch)], [])
        items = value.copy()
        groups = self._kept_groups(items, vouched) if vouched else []
        groups += self._groups(items[len(groups) * LIST_WIDTH :], {id(value)})
        # A list of one group is that group's node.
        whole = self._stored(groups[0]) if len(groups) == 1 else self._store(self._list_node(groups, len(items)))
        return Snapshot(value, whole, items, groups, [])

    def _kept_groups(self, items: list[object], vouched: Snapshot) -> list[_Group]:
        length = len(vouched.checked) * LIST_WIDTH
        if len(items) < length or not all(map(operator.is_, items[:length], vouched.items)):
            return []
        for group in vouched.checked:
            # It is still in use.
            self._recent.get(group.settled)
        return vouched.checked.copy()

    def take_write(self, channel: str, value: object) -> Snapshot:
        """An error is one blob, in whose whole text the host looks for credentials."""
        if channel != "__error__":
            return self.take(value)
        blob = _Blob(value, self._store(write_inline(value)), Watch(), lacked_id=False)
        return Snapshot(value, blob.hash, [value], [_Group([blob], blob.watch)], [])

    def forget_unused(self) -> None:
        """To be called after each checkpoint."""
        self._recent.forget_unused()

    def messages(self, items: list[object], around: set[int]) -> JsonObject:
        return self._list_node(self._groups(items, around), len(items))

    def arrival_of(self, member: Json) -> int:
        """Orders a large set so that it grows at its end. In a sorted one, a new member shifts all the others."""
        key = "member", json_bytes(member)
        arrival: int | None = self._recent.get(key)
        if arrival is None:
            self._recent.set(key, arrival := next(self._arrivals), len(key[1]))
        return arrival

    def group(self, members: list[object], keys: list[str] | None, around: set[int]) -> WatchedGroup:
        identities = "wide", *map(id, members), *(keys or ())
        group: WatchedGroup | None = self._recent.get(identities)
        if group is None or not group.watch.is_current():
            writer = Writer(self, around)
            group = writer.write_group(members, keys)
            self._recent.set(identities, group, _held_by(writer))
        return group

    def changed_in_place(self, snapshot: Snapshot, written: Collection[int]) -> bool:
        """`written` has the `id` of each value that the step's tasks wrote to the same key."""
        items = snapshot.value if _is_split(snapshot.value) else [snapshot.value]
        snapshot.checked.clear()
        if len(items) != len(snapshot.items):
            return True
        are_same_objects = all(map(operator.is_, items, snapshot.items))
        start = 0
        for group in snapshot.groups if are_same_objects else ():
            if not (group.settled and group.watch.is_current()):
                break
            start += 1
        snapshot.checked[:] = snapshot.groups[:start]
        return any(
            self._differs(item, blob, written)
            for at, group in enumerate(snapshot.groups[start:], start)
            if not (are_same_objects and group.watch.is_current())
            for item, blob in zip(items[at * LIST_WIDTH : (at + 1) * LIST_WIDTH], group.blobs, strict=False)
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
        blob: _Blob | None = self._recent.get(identity)
        if blob is None or not blob.watch.is_current():
            writer = Writer(self, around)
            lacked_id = isinstance(value, BaseMessage) and value.id is None
            blob = _Blob(value, self._splitter.write(writer.write_blob(value)), writer.watch, lacked_id)
            # Where a list holds itself, this is only the mark of the cycle.
            writer.watch.is_blind |= identity in around
            self._recent.set(identity, blob, _held_by(writer))
        return blob

    def _groups(self, items: list[object], around: set[int]) -> list[_Group]:
        return [self._group(items[start : start + LIST_WIDTH], around) for start in range(0, len(items), LIST_WIDTH)]

    def _group(self, items: list[object], around: set[int]) -> _Group:
        identities = tuple(map(id, items))
        group: _Group | None = self._recent.get(identities)
        if group is None or not group.watch.is_current():
            blobs = [self._blob(item, around) for item in items]
            group = _Group(blobs, Watch(blob.watch for blob in blobs))
            if len(items) == LIST_WIDTH and all(isinstance(item, BaseMessage) and item.id for item in items):
                group.settled = identities
            self._recent.set(identities, group, len(items) * _WATCH_SIZE)
        return group

    def _list_node(self, groups: list[_Group], length: int) -> JsonObject:
        if length <= LIST_WIDTH:
            return _node(length, 0, [blob.hash for group in groups for blob in group.blobs])
        refs, height = [*map(self._stored, groups)], 1
        while len(refs) > LIST_WIDTH:
            span = LIST_WIDTH ** (height + 1)
            cuts = [refs[start : start + LIST_WIDTH] for start in range(0, len(refs), LIST_WIDTH)]
            refs = [self._store(_node(min(span, length - at * span), height, cut)) for at, cut in enumerate(cuts)]
            height += 1
        return _node(length, height, refs)

    def _stored(self, group: _Group) -> str:
        group.hash = group.hash or self._store(_node(len(group.blobs), 0, [blob.hash for blob in group.blobs]))
        return group.hash

    def _store(self, value: Json) -> str:
        return self._store_text(json_bytes(value))

    def _store_text(self, text: bytes) -> str:
        blob_hash = urlsafe_b64encode(sha256(text).digest())[:22].decode()
        self._sink(blob_hash, text)
        return blob_hash


def _is_split(value: object) -> TypeGuard[list[object]]:
    if type(value) is not list:
        return False
    first = value[0] if value else None
    if type(first) in (int, float):
        return len(value) <= 2 * NUMBER_GROUP_WIDTH
    return (
        len(value) <= LONGEST_ITEMISED_LIST
        or isinstance(first, BaseMessage)
        or (type(first) is dict and "content" in first)
    )


def _held_by(writer: Writer) -> int:
    """About how much memory the note of its value takes. Groups and long texts have notes of their own."""
    return _WATCH_SIZE + writer.size - writer.grouped_size + writer.watch.size


def _node(length: int, height: int, refs: list[str]) -> JsonObject:
    return {"$lg": "list", "length": length, "height": height, "refs": refs}
