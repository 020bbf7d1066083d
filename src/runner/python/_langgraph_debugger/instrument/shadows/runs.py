"""What the runs of this process have written to the user's checkpointers, and how that follows a rewind."""

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from ...errors import Aborted
from ...protocol import LIST_CHECKPOINTS, list_checkpoints_params
from ..saver import OWN_THREAD, HostSaver, read_tuple
from .saver_identity import identity_of
from .scope import Scope


class RunScope(Scope):
    """It lasts from run to run. After a rewind or a reload, the threads come from the checkpoints that the host has."""

    def __init__(self) -> None:
        super().__init__(recall=self._recall, debugged=self._debugged)
        self._saver: HostSaver | None = None
        # The graph's own checkpointer, and the id of the thread that runs.
        self._thread: tuple[object, str] = None, ""
        # What the host has from before this checkpoint is not in memory.
        self._horizon: str | None = None

    def follow(self, saver: HostSaver, own_saver: object, thread_id: str, *, repeats_a_step: bool) -> None:
        self._thread = own_saver, thread_id
        last_id = self._saver.root_id if self._saver else None
        saver.root_id = last_id

        def on_start(checkpoint_id: str) -> None:
            if repeats_a_step or checkpoint_id != last_id:
                self.savers.clear()
                self._horizon = checkpoint_id

        saver.on_start = on_start
        self._saver = saver

    def _debugged(self, real: object, thread_id: object) -> HostSaver | None:
        own_saver, own_id = self._thread
        if not isinstance(own_saver, BaseCheckpointSaver) or self._saver is None or self._saver.link.is_over:
            return None
        return self._saver if str(thread_id) == own_id and identity_of(real) is identity_of(own_saver) else None

    def _recall(self, label: str) -> CheckpointTuple | None:
        if self._saver is None or self._horizon is None:
            return None
        link = self._saver.link
        question = list_checkpoints_params(runId=link.run_id, before=self._horizon, limit=1, filter={OWN_THREAD: label})
        try:
            answer = link.ask_briefly(LIST_CHECKPOINTS, question)
        except Aborted:
            # A node runs alone, after the run has ended.
            return None
        return next((read_tuple(stored, answer["blobs"], {}) for stored in answer["tuples"]), None)
