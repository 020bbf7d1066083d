"""A cheap test of whether values still hold what they held, so that a long conversation is written only once."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from pydantic import BaseModel


class Watch:
    """It keeps shallow copies. They share their items with the originals, so `==` finds them equal by identity."""

    __slots__ = ("_attributes", "_containers", "_copies", "_empties", "_objects", "is_blind")

    def __init__(self, parts: "Iterable[Watch]" = ()) -> None:
        # It covers something that it cannot compare, and so never vouches for anything.
        self.is_blind = False
        self._containers: list[object] = []
        self._copies: list[object] = []
        # Most of a message's containers, and they need no copy.
        self._empties: list[object] = []
        self._objects: list[object] = []
        self._attributes: list[dict[str, Any]] = []
        for part in parts:
            self.is_blind |= part.is_blind
            self._containers += part._containers
            self._copies += part._copies
            self._empties += part._empties
            self._objects += part._objects
            self._attributes += part._attributes

    def container(self, container: object, copy: Callable[[Any], Any]) -> Any:
        """Gives the copy, which another thread cannot change while it is written."""
        if copied := copy(container):
            self._containers.append(container)
            self._copies.append(copied)
        else:
            self._empties.append(container)
        return copied

    def attributes(self, value: object) -> dict[str, Any]:
        # Pydantic replaces a model's `__dict__` when it validates an assignment. Looking it up each time is slower.
        if not (isinstance(value, BaseModel) and value.model_config.get("validate_assignment")):
            return cast(dict[str, Any], self.container(vars(value), dict))
        self._objects.append(value)
        self._attributes.append(copied := dict(vars(value)))
        return copied

    def is_current(self) -> bool:
        try:
            return (
                not self.is_blind
                and not any(self._empties)
                and self._containers == self._copies
                and [*map(vars, self._objects)] == self._attributes
            )
        except Exception:
            # An item was replaced by one that cannot be compared, such as an array.
            return False
