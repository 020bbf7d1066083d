"""Turns an application's checkpoints into the host's form."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, cast

from langgraph.checkpoint.base import CheckpointMetadata, CheckpointTuple

from ..instrument.internals.channel_views import restored_channels, views_of
from ..instrument.internals.saved import SavedGraphs, pending_tasks
from ..instrument.internals.saved_deltas import Ancestors, delta_keys_in
from ..instrument.saver import config_of, wire_checkpoint, written_form
from ..protocol import GraphShape, ReadSourceResult, SavedRow, SourceCheckpoint, source_checkpoint
from ..values.snapshots import Snapshots
from ..values.writer import shown, write_inline
from .serialiser import GuardedSerialiser

_PRINTED_ERROR = re.compile(r"""(\w+)\((['"]?)(.*)\2\)""", re.DOTALL)


def tuples_of_rows(
    thread_id: str, rows: Iterable[SavedRow], serialiser: GuardedSerialiser
) -> Iterator[CheckpointTuple]:
    for row in rows:
        yield CheckpointTuple(
            config_of(thread_id, row["namespace"], row["id"]),
            serialiser.load(row["checkpoint"]),
            cast(CheckpointMetadata, row["metadata"]),
            config_of(thread_id, row["namespace"], row.get("parentId")),
            [(task_id, channel, serialiser.load(value)) for task_id, channel, value in row["writes"]],
        )


def read_tuples(graphs: SavedGraphs, ancestors: Ancestors, tuples: Iterable[CheckpointTuple]) -> ReadSourceResult:
    blobs: dict[str, str] = {}
    snapshots = Snapshots(lambda blob_hash, text: blobs.update({blob_hash: text.decode()}))
    checkpoints: list[SourceCheckpoint] = []
    shapes: list[GraphShape] = []
    unread: dict[str, None] = {}
    for saved in tuples:
        graph, shape, is_stand_in = graphs.graph_of(saved)
        ancestors.complete(saved, graphs.borrowed_channels(saved) if is_stand_in else graph.channels)
        tasks = pending_tasks(graph, saved)
        if shape not in shapes:
            shapes.append(shape)
        for key in sorted(delta_keys_in(saved) & {*shape["stateKeys"]} - {*saved.checkpoint["channel_values"]}):
            if key in saved.checkpoint["channel_versions"]:
                unread[f'the delta channel "{key}", whose reducer was not found'] = None
        hashes = {name: snapshots.take(value).hash for name, value in saved.checkpoint["channel_values"].items()}
        # Old versions repeat the step's writes there.
        metadata = {key: value for key, value in saved.metadata.items() if key != "writes"}
        channels = restored_channels(graph.channels, shape["stateKeys"], saved.checkpoint["channel_values"])
        checkpoints.append(
            source_checkpoint(
                namespace=saved.config["configurable"].get("checkpoint_ns", ""),
                parentId=saved.parent_config["configurable"].get("checkpoint_id") if saved.parent_config else None,
                checkpoint=wire_checkpoint(saved.checkpoint, hashes),
                metadata=shown(write_inline(metadata)),
                pendingWrites=[
                    (task_id, channel, snapshots.take(_as_written(channel, value)).hash)
                    for task_id, channel, value in saved.pending_writes or []
                ],
                tasks=tasks,
                views=views_of(channels, channels, lambda value: snapshots.take(value).hash),
                shape=shapes.index(shape),
            )
        )
        snapshots.forget_unused()
    return {"checkpoints": checkpoints, "shapes": shapes, "unread": [*unread], "blobs": blobs}


def _as_written(channel: str, value: Any) -> object:
    """A saver keeps an error as its `repr`. An old one has an interrupt by itself, in no list."""
    if channel == "__interrupt__" and not isinstance(value, list | tuple):
        return [value]
    if channel == "__error__" and isinstance(value, str) and (printed := _PRINTED_ERROR.fullmatch(value)):
        return {"name": printed[1], "message": printed[3]}
    return written_form(channel, value)
