"""A memory of what is in use. Unlike a cache of a fixed size, it holds a state of any size, but no old versions."""

from typing import Any

from ..protocol import REMEMBERED_SIZE


class Recent:
    def __init__(self) -> None:
        self._recent: dict[object, Any] = {}
        self._older: dict[object, Any] = {}
        self._added = 0

    def get(self, key: object) -> Any:
        entry = self._recent.get(key)
        if entry is None and (entry := self._older.get(key)) is not None:
            self._recent[key] = entry
        return entry

    def set(self, key: object, entry: object, size: int) -> None:
        self._recent[key] = entry
        self._added += size

    def forget_unused(self) -> None:
        """To be called between steps, when all that is in use has been asked for."""
        if self._added > REMEMBERED_SIZE:
            self._older, self._recent, self._added = self._recent, {}, 0
