"""Writes a value as blobs that share all pieces in which values do not differ, as the host's splitter.ts does."""

import json
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple, TypeVar

from ..link.wire import Json, JsonObject, json_bytes
from ..protocol import (
    BULK_PIECE,
    GROUP_WIDTH,
    LIST_WIDTH,
    LONG_BLOB,
    LONG_MEMBER,
    LONG_TEXT,
    NUMBER_GROUP_WIDTH,
    TEXT_PIECE,
    UNCUT_TEXT,
)
from .recent import Recent
from .secret_texts import uncut_texts
from .text_cuts import is_bulk, piece_end, shared_start

_Member = TypeVar("_Member")

# A run of refs ends after one hash in so many.
_RUN_LENGTH = 8
_HEAD_LENGTH = 64
_TYPES: dict[type, str] = {str: "text", list: "list", dict: "object"}


class _Part(NamedTuple):
    hash: str
    size: int


@dataclass(slots=True)
class Group:
    """Some neighbouring members of a wide list or dict. They give way to a part once they are stored."""

    content: Json


@dataclass(slots=True)
class Wide:
    """In place of a wide list or dict, for a writer that knows which of its groups it has seen before."""

    type: str
    groups: list[Group]


_CONTAINERS = (list, dict, Wide)


def groups_of(members: list[_Member]) -> list[list[_Member]] | None:
    """The items of a list or the keys of a dict, in groups. `None` if there are too few."""
    width = NUMBER_GROUP_WIDTH if members and type(members[0]) in (int, float) else GROUP_WIDTH
    if len(members) <= 2 * width:
        return None
    return [members[start : start + width] for start in range(0, len(members), width)]


def load_blob(blobs: Mapping[str, str], blob_hash: str) -> Json:
    """With its pieces put back."""

    def joined(node: JsonObject) -> Json:
        parts = [load_blob(blobs, ref) for ref in node["refs"]]
        if node["type"] == "text":
            return "".join(parts)
        if node["type"] == "list":
            return [*chain.from_iterable(parts)]
        return dict(chain.from_iterable(part.items() for part in parts))

    def restored(value: Json) -> Json:
        if isinstance(value, list):
            return [*map(restored, value)]
        if not isinstance(value, dict):
            return value
        return joined(value) if _is_pieces(value) else dict(zip(value, map(restored, value.values()), strict=True))

    text = blobs[blob_hash]
    return restored(json.loads(text)) if '"pieces"' in text else json.loads(text)


class Splitter:
    def __init__(self, store: Callable[[bytes], str], recent: Recent) -> None:
        self._store = store
        self._recent = recent

    def write(self, value: Json) -> str:
        return self._part(self._reduced(value), LONG_BLOB).hash

    def _reduced(self, value: Json, *, is_bare: bool = False) -> Json:
        """Without its long texts and wide containers. `is_bare`: it has the user's keys, so its `$lg` is no tag."""
        cls = type(value)
        if cls is str:
            return self._text(value) if len(value) > LONG_TEXT else value
        if cls is list or cls is dict:
            if len(value) <= 2 * GROUP_WIDTH or not (cut := groups_of([*value])):
                return self._with_reduced_members(value, is_bare=is_bare) if value else value
            value = Wide(
                _TYPES[cls], [Group(part if cls is list else {key: value[key] for key in part}) for part in cut]
            )
        elif cls is not Wide:
            return value
        return self._tree(value.type, [*map(self._group, value.groups)])

    def _group(self, group: Group) -> _Part:
        content = group.content
        if not isinstance(content, _Part):
            content = group.content = self._part(self._with_reduced_members(content, is_bare=True), 0)
        return content

    def _with_reduced_members(self, container: Json, *, is_bare: bool) -> Json:
        if type(container) is list:
            return [*map(self._reduced, container)]
        has_tag = "$lg" in container
        bare_key = "fields" if has_tag and not is_bare else None
        members = {**container}
        for key, member in container.items():
            cls = type(member)
            if cls in _CONTAINERS or (cls is str and len(member) > LONG_TEXT):
                members[key] = self._reduced(member, is_bare=key == bare_key)
        if has_tag and is_bare and type(members["$lg"]) is str:
            members["$lg"] = self._apart(members["$lg"])
        return members

    def _part(self, value: Json, room: int) -> _Part:
        is_pieces = _is_pieces(value)
        if is_pieces and len(value["refs"]) == 1:
            return _Part(value["refs"][0], value["size"])
        text = json_bytes(value)
        if len(text) > room and type(value) in (list, dict) and not is_pieces:
            if type(value) is list:
                value = [*map(self._apart_if_long, value)]
            else:
                value = {key: self._apart_if_long(member) for key, member in value.items()}
            text = json_bytes(value)
        return _Part(self._store(text), len(text) + (_size_apart(value) if b'"pieces"' in text else 0))

    def _apart_if_long(self, member: Json) -> Json:
        is_long = type(member) in _TYPES and not _is_pieces(member) and len(json_bytes(member)) > LONG_MEMBER
        return self._apart(member) if is_long else member

    def _apart(self, value: Json) -> JsonObject:
        return _node(_TYPES[type(value)], 0, [self._part(value, LONG_BLOB)])

    def _text(self, text: str) -> JsonObject:
        key = "text", id(text)
        known: tuple[str, JsonObject] | None = self._recent.get(key)
        if known:
            return known[1]
        parts: list[_Part] = []
        rest = text
        for width in () if len(text) <= UNCUT_TEXT else (BULK_PIECE, TEXT_PIECE) if is_bulk(text) else (TEXT_PIECE,):
            cut, length = self._cut(rest, width)
            parts, rest = parts + cut, rest[length:]
        node = self._tree("text", [*parts, self._piece(rest)] if rest else parts)
        self._recent.set(key, (text, node), len(text))
        return node

    def _cut(self, text: str, width: int) -> tuple[list[_Part], int]:
        """Pieces from its start until no more than `width` is left, and their length.

        The last text with the same start is remembered, so one that grows is cut and hashed only where it is new.
        """
        secrets = uncut_texts()
        head = "head", width, text[:_HEAD_LENGTH]
        known: tuple[str, list[_Part]] | None = self._recent.get(head)
        earlier, parts = known or ("", [])
        last_start = shared_start(text, earlier) - width - max(map(len, secrets), default=1)
        starts = [*accumulate((part.size for part in parts), initial=0)]
        parts = parts[: bisect_right(starts, last_start)]
        start = starts[len(parts)]
        while len(text) - start > width:
            parts.append(self._piece(text[start : piece_end(text, start, width, secrets)]))
            start += parts[-1].size
        self._recent.set(head, (text, parts), 0)
        return parts, start

    def _piece(self, text: str) -> _Part:
        return _Part(self._store(json_bytes(text)), len(text))

    def _tree(self, kind: str, parts: list[_Part], height: int = 0) -> JsonObject:
        """The hashes decide where a run of them ends, so a piece that is put in changes only the nodes above it."""
        if len(parts) <= LIST_WIDTH:
            return _node(kind, height, parts)
        above: list[_Part] = []
        start = 0
        for end, (blob_hash, _) in enumerate(parts, 1):
            length = end - start
            if length == LIST_WIDTH or (length > 1 and ord(blob_hash[0]) % _RUN_LENGTH == 0) or end == len(parts):
                above.append(self._run(kind, height, tuple(parts[start:end])))
                start = end
        return self._tree(kind, above, height + 1)

    def _run(self, kind: str, height: int, parts: tuple[_Part, ...]) -> _Part:
        part: _Part | None = self._recent.get(parts)
        if part is None:
            node = _node(kind, height, parts)
            text = json_bytes(node)
            self._recent.set(parts, part := _Part(self._store(text), node["size"]), len(text))
        return part


def _is_pieces(value: Json) -> bool:
    return type(value) is dict and value.get("$lg") == "pieces"


def _size_apart(value: Json) -> int:
    if type(value) is list:
        return sum(map(_size_apart, value))
    if type(value) is not dict:
        return 0
    return int(value["size"]) if _is_pieces(value) else sum(map(_size_apart, value.values()))


def _node(kind: str, height: int, parts: Sequence[_Part]) -> JsonObject:
    refs, sizes = zip(*parts, strict=True)
    return {"$lg": "pieces", "type": kind, "size": sum(sizes), "height": height, "refs": [*refs]}
