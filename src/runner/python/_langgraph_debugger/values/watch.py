"""A cheap test of whether values still hold what they held, so that a long conversation is written only once."""

from collections.abc import Callable, Collection, Iterable
from itertools import chain
from operator import getitem, is_
from typing import TypeVar

from langchain_core.messages import BaseMessage
from pydantic import BaseModel

_Key = TypeVar("_Key")
_Member = TypeVar("_Member")


class Watch:
    """It compares members by identity and in order: `==` takes `True` for `1`, and a dict for its reverse."""

    def __init__(self, parts: "Iterable[Watch]" = ()) -> None:
        # It covers something that it cannot compare, and so never vouches for anything.
        self.is_blind = False
        # The bytes of the copies that its checks keep.
        self.copied_size = 0
        self._containers: list[Collection[object]] = []
        self._lengths: list[int] = []
        self._members: list[object] = []
        # Most of a message's containers.
        self._empties: list[object] = []
        # A message's attributes are mostly texts, for which `==` is right and several times quicker.
        self._messages: list[dict[str, object]] = []
        self._copies: list[dict[str, object]] = []
        # Their other attributes, as three columns.
        self._owners: list[dict[str, object]] = []
        self._names: list[str] = []
        self._attributes: list[object] = []
        self._checks: list[Callable[[], bool]] = []
        for part in parts:
            self.include(part)

    def include(self, part: "Watch") -> None:
        self.is_blind |= part.is_blind
        self._containers += part._containers
        self._lengths += part._lengths
        self._members += part._members
        self._empties += part._empties
        self._messages += part._messages
        self._copies += part._copies
        self._owners += part._owners
        self._names += part._names
        self._attributes += part._attributes
        self._checks += part._checks

    @property
    def size(self) -> int:
        """About how much memory it takes."""
        return 8 * len(self._members) + self.copied_size

    def items(self, container: Collection[_Member]) -> list[_Member]:
        """Gives a copy, which another thread cannot change while it is written."""
        copied = [*container]
        self._note(container, copied)
        return copied

    def entries(self, mapping: dict[_Key, _Member]) -> dict[_Key, _Member]:
        """As `items`."""
        copied = dict(mapping.items())
        self._note(mapping, copied)
        if copied:
            self._note(mapping.values(), copied.values())
        return copied

    def attributes(self, value: object) -> dict[str, object]:
        attributes = vars(value)
        # Pydantic replaces a model's `__dict__` when it validates an assignment.
        if isinstance(value, BaseModel) and value.model_config.get("validate_assignment"):
            self.check(lambda: vars(value) is attributes)
        if not isinstance(value, BaseMessage):
            return self.entries(attributes)
        self._messages.append(attributes)
        self._copies.append(copied := dict(attributes))
        for name, member in copied.items():
            if member is not None and type(member) is not str and (type(member) not in (list, dict) or member):
                self._owners.append(attributes)
                self._names.append(name)
                self._attributes.append(member)
        return copied

    def check(self, holds: Callable[[], bool]) -> None:
        """For what has no members to go through, such as an array."""
        self._checks.append(holds)

    def _note(self, container: Collection[object], members: Collection[object]) -> None:
        if members:
            self._containers.append(container)
            self._lengths.append(len(members))
            self._members += members
        else:
            self._empties.append(container)

    def is_current(self) -> bool:
        try:
            return (
                not self.is_blind
                and not any(self._empties)
                and self._messages == self._copies
                and (not self._owners or all(map(is_, map(getitem, self._owners, self._names), self._attributes)))
                and (not self._containers or self._have_same_members())
                and (not self._checks or all(holds() for holds in self._checks))
            )
        except Exception:
            # Another thread is changing it, or an attribute has become an array, which cannot be compared.
            return False

    def _have_same_members(self) -> bool:
        are_as_long = [*map(len, self._containers)] == self._lengths
        return are_as_long and all(map(is_, chain.from_iterable(self._containers), self._members))
