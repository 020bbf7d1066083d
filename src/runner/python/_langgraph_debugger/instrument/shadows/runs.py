"""What the runs of this process have written to the user's checkpointers, and how that follows a rewind."""

from langgraph.checkpoint.base import CheckpointTuple

from ...errors import Aborted
from ...protocol import LIST_CHECKPOINTS, list_checkpoints_params
from ..saver import OWN_THREAD, HostSaver, read_tuple
from .scope import Scope


class RunScope(Scope):
    """It lasts from run to run. After a rewind or a reload, the threads come from the checkpoints that the host has."""

    def __init__(self) -> None:
        super().__init__(recall=self._recall)
        self._saver: HostSaver | None = None
        # What the host has from before this checkpoint is not in memory.
        self._horizon: str | None = None

    def follow(self, saver: HostSaver, *, repeats_a_step: bool) -> None:
        last_id = self._saver.root_id if self._saver else None
        saver.root_id = last_id

        def on_start(checkpoint_id: str) -> None:
            if repeats_a_step or checkpoint_id != last_id:
                self.savers.clear()
                self._horizon = checkpoint_id

        saver.on_start = on_start
        self._saver = saver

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
