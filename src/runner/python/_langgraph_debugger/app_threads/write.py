"""Prepares the host's checkpoints for an application's thread."""

from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple

from ..instrument.saver import config_of, read_tuple
from ..protocol import SavedRow, SourceTuple, WireTuple, saved_row
from .serialiser import GuardedSerialiser


def tuple_for(thread_id: str, stored: SourceTuple, blobs: dict[str, str]) -> CheckpointTuple:
    placed = WireTuple(
        threadId=thread_id,
        namespace=stored["namespace"],
        checkpoint=stored["checkpoint"],
        metadata=stored["metadata"],
        pendingWrites=stored["pendingWrites"],
    )
    saved = read_tuple(placed, blobs, {})
    # Without a list of the channels that the last step wrote, LangGraph looks at all of them for pending nodes.
    saved.checkpoint["updated_channels"] = None
    return saved._replace(parent_config=config_of(thread_id, stored["namespace"], stored.get("parentId")))


def renew_versions(saver: BaseCheckpointSaver[Any], highest: object, saved: CheckpointTuple) -> None:
    """A saver that stores values by channel and version keeps the one that it has, so every version must be new.

    Their order stays: it says which nodes are pending, and which ran last.
    """
    tables = [saved.checkpoint["channel_versions"], *saved.checkpoint["versions_seen"].values()]
    renewed = {}
    for count in sorted({int(count) for table in tables for count in table.values()}):
        renewed[count] = highest = saver.get_next_version(highest, None)
    for table in tables:
        table.update({channel: renewed[int(count)] for channel, count in table.items()})


def writes_by_task(saved: CheckpointTuple) -> dict[str, list[tuple[str, Any]]]:
    by_task: dict[str, list[tuple[str, Any]]] = {}
    for task_id, channel, value in saved.pending_writes or []:
        by_task.setdefault(task_id, []).append((channel, value))
    return by_task


def row_of(saved: CheckpointTuple, serialiser: GuardedSerialiser) -> SavedRow:
    return saved_row(
        namespace=saved.config["configurable"]["checkpoint_ns"],
        id=saved.checkpoint["id"],
        parentId=saved.parent_config["configurable"]["checkpoint_id"] if saved.parent_config else None,
        checkpoint=serialiser.dump(saved.checkpoint),
        metadata=dict(saved.metadata),
        writes=[(task_id, channel, serialiser.dump(value)) for task_id, channel, value in saved.pending_writes or []],
    )
