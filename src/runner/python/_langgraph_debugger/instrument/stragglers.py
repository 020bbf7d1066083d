"""Subgraphs that outlive their node: `asyncio.gather` raises the first interrupt, and the others go on.

The run must last as long as they do, or a tool that one has called would run again after the answer.
"""

import asyncio
from typing import Any

from ..link.host_link import HostLink

_POLL_SECONDS = 0.01


class Stragglers:
    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[Any]] = {}

    def add(self, namespace: str) -> None:
        if task := asyncio.current_task():
            self._tasks[namespace] = task

    def remove(self, namespace: str) -> None:
        self._tasks.pop(namespace, None)

    def forget(self) -> None:
        """What a finished step has left running is never resumed, so nothing waits for it."""
        self._tasks.clear()

    async def ended(self, link: HostLink) -> None:
        # Polled, since a task may be on another thread's event loop. A stream that was left half read never closes.
        while not link.is_over and any(not task.done() for task in [*self._tasks.values()]):
            await asyncio.sleep(_POLL_SECONDS)
