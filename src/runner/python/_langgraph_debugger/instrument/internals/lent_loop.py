"""A loop that has the host's saver: the graph's own, or that of a subgraph which LangGraph lends it to."""

from typing import Any

from ...values.reader import Reader
from ..saver import HostSaver
from .watched_loop import WatchedLoop


class LentLoop(WatchedLoop):
    def __init__(self, loop: Any, saver: HostSaver) -> None:
        super().__init__(loop, saver, loop.config["configurable"].get("checkpoint_ns") or "")
        self._loaded = self._place.loaded if loop.checkpointer else None
        # The loop would save on a background thread, after the next nodes may have changed the values in place.
        loop.checkpointer_put_writes = None
        # That spares each step a turn on that thread. "sync" waits for the turn, so it stays.
        if loop.durability == "async":
            loop.durability = "exit"
        if loop.checkpointer:
            loop._checkpointer_put_after_previous = _asave_nothing if hasattr(loop, "__aenter__") else _save_nothing

    def open(self) -> None:
        """The loop has loaded its checkpoint, and not yet looked at its input."""
        configurable = self._loop.config["configurable"]
        if self._loaded:
            self._saver.start_from(self._namespace, self._loop.checkpoint)
        # A retry resumes in a plain run too, even a subgraph that remembers a finished call.
        is_retry = self._outer_task is not None and self._outer_task.attempts > 1
        if self._loaded and self._loaded.get("takesInput") and not is_retry:
            configurable.pop("__pregel_resuming", None)
        self._announce(configurable.get("__pregel_task_id"), is_stateless=self._loop.checkpointer is None)

    def take_over(self) -> None:
        """Makes a loop that has just loaded its checkpoint go on as the run that it replaces would have."""
        loop = self._loop
        if self._recorded_id is None:
            self._recorded_id = loop.checkpoint["id"]
            # LangGraph looks for answers only where a step has writes, and the host has dropped the old questions.
            loop.checkpoint_pending_writes.append(("", "__no_writes__", None))
            if self._loaded and (spent := self._loaded.get("spent")) is not None:
                limit = loop.config["recursion_limit"]
                loop.stop = loop.step - 1 + (limit - spent if spent < limit else limit)
        # Older versions run a resumed subgraph's whole step again. Only an interrupt may cause that, as in a plain run.
        self._is_unbroken = self._loaded is not None and "triggers" in self._loaded
        if self._is_unbroken:
            loop.is_replaying, loop.skip_done_tasks = False, True
        for name, kept in (self._loaded.get("bookkeeping", {}) if self._loaded else {}).items():
            if name in loop.channels:
                loop.channels[name].update([Reader({}).read(kept)])
        if earlier := self._saver.taken_over.get(self._namespace):
            for name, channel in earlier.untracked.items():
                if channel.is_available():
                    loop.channels[name].update([channel.get()])
        self._note_untracked()


def _save_nothing(*_: object) -> None:
    pass


async def _asave_nothing(*_: object) -> None:
    pass
