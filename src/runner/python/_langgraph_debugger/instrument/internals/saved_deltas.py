"""Gives a saved checkpoint the values that LangGraph keeps elsewhere: in its ancestors' writes, or in a transcript."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple
from langgraph.checkpoint.serde import types as saved_types
from langgraph.pregel._checkpoint import channels_from_checkpoint

_HAS_DELTAS = "saver" in inspect.signature(channels_from_checkpoint).parameters


def is_delta(channel: object) -> bool:
    return any(cls.__name__ == "DeltaChannel" for cls in type(channel).__mro__)


def delta_keys_in(saved: CheckpointTuple) -> set[str]:
    """The metadata counts the steps of each delta channel that has no snapshot in this checkpoint."""
    counted = cast(Mapping[str, Any], saved.metadata).get("counters_since_delta_snapshot") or {}
    return {*counted, *(key for key, value in saved.checkpoint["channel_values"].items() if _is_snapshot(value))}


def make_snapshots(checkpoint: Checkpoint, keys: Iterable[str]) -> None:
    """The first PostgreSQL savers that knew delta channels look past a plain value for an older snapshot."""
    values = checkpoint["channel_values"]
    for key in keys:
        if key in checkpoint["channel_versions"]:
            values[key] = vars(saved_types)["_DeltaSnapshot"](values[key])


class Ancestors(BaseCheckpointSaver[int]):
    """Takes a thread's checkpoints oldest first. Each keeps its whole values, so LangGraph looks only at a parent."""

    def __init__(self) -> None:
        super().__init__()
        self._tuples: dict[str, CheckpointTuple] = {}
        self.read_transcript: Callable[..., Any] | None = None

    def complete(self, saved: CheckpointTuple, channels: Mapping[str, Any]) -> None:
        """In place."""
        if not _HAS_DELTAS:
            return
        checkpoint, values = saved.checkpoint, saved.checkpoint["channel_values"]
        # A key that was a delta channel may have a reducer by now.
        keys = delta_keys_in(saved) | {key for key, channel in channels.items() if _is_kept_elsewhere(channel)}
        specs = {key: channels[key] for key in keys if key in channels and key in checkpoint["channel_versions"]}
        if keys:
            self._tuples[checkpoint["id"]] = saved
            for key, channel in channels_from_checkpoint(specs, checkpoint, saver=self, config=saved.config)[0].items():
                if channel.is_available():
                    values[key] = channel.get()
            values.update({key: value.value for key, value in values.items() if _is_snapshot(value)})
            self._tuples[checkpoint["id"]] = saved._replace(
                checkpoint={**checkpoint, "channel_values": {key: values[key] for key in keys if key in values}},
                pending_writes=[write for write in saved.pending_writes or [] if write[1] in keys],
            )

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """A reducer may add to its list in place, and another branch may start from the same one."""
        if not (saved := self._tuples.get(config["configurable"].get("checkpoint_id", ""))):
            return None
        values = {key: copy(value) for key, value in saved.checkpoint["channel_values"].items()}
        return saved._replace(checkpoint={**saved.checkpoint, "channel_values": values})

    def get_transcript(self, **place: Any) -> Any:
        assert self.read_transcript, "a file holds no transcripts"
        return self.read_transcript(**place)


def _is_kept_elsewhere(channel: object) -> bool:
    return is_delta(channel) or type(channel).__name__ == "TranscriptChannel"


def _is_snapshot(value: object) -> bool:
    return type(value).__name__ == "_DeltaSnapshot"
