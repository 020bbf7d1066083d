"""What a tool writes to the state past its result, as the file tools of `deepagents` do."""

from collections import deque
from collections.abc import Callable

Write = tuple[str, object]


class DirectWrites:
    """Of one task. A write during two calls counts for the one that ends first."""

    def __init__(self, writes: deque[Write]) -> None:
        self._writes = writes
        self._claimed: dict[int, Write] = {}

    def follow(self) -> Callable[[], list[Write]]:
        """At a call's start. It gives what takes the writes at its end."""
        start = len(self._writes)

        def take() -> list[Write]:
            new = [*self._writes.copy()][start:]
            own = [write for write in new if not write[0].startswith("__") and id(write) not in self._claimed]
            self._claimed.update({id(write): write for write in own})
            return own

        return take

    def repeat(self, writes: list[Write]) -> None:
        self._writes.extend(writes)
