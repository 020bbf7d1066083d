"""The checkpointer that a debugged graph gets: it keeps nothing, and forwards to the host."""

import builtins
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from langchain_core.runnables import RunnableConfig
from langgraph.channels.base import BaseChannel
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from ..errors import message_of
from ..link.host_link import HostLink
from ..protocol import (
    GET_CHECKPOINT,
    LIST_CHECKPOINTS,
    GetCheckpointParams,
    GetCheckpointResult,
    WireCheckpoint,
    WireTuple,
    checkpoint_event,
    get_checkpoint_params,
    list_checkpoints_params,
    writes_event,
)
from ..values.reader import Reader
from ..values.refusals import Refusals
from ..values.snapshots import Snapshot
from ..values.writer import shown, write_inline
from .stragglers import Stragglers

# In the metadata of a checkpoint that a subgraph wrote on a thread of its own: that thread's label.
OWN_THREAD = "debugger_own_thread"


@dataclass
class Place:
    """What a run knows of one namespace."""

    # Of each channel, at the checkpoint last written or loaded.
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    # The newest checkpoint as the host gave it, for the loop that starts from it. A node may only have read it.
    loaded: WireTuple | None = None
    # What its tasks raised to their error handlers, by task id.
    errors: dict[str, BaseException] = field(default_factory=dict)
    # Since the last look for changes in place, only reducers that change no message have run.
    is_vouched_for: bool = False
    untracked: Mapping[str, BaseChannel[Any, Any, Any]] = field(default_factory=dict)


class HostSaver(BaseCheckpointSaver[int]):
    """It is also how a loop finds its run: LangGraph lends it to every subgraph."""

    def __init__(self, link: HostLink, earlier: Mapping[str, Place], refusals: Refusals, *, takes_over: bool) -> None:
        super().__init__()
        self.link = link
        self._refusals = refusals
        self.places: defaultdict[str, Place] = defaultdict(Place)
        self.taken_over = earlier if takes_over else {}
        # The root's newest checkpoint, and what is told of the one that it starts from.
        self.root_id: str | None = None
        self.on_start: Callable[[str], None] = lambda _id: None
        self.earlier = earlier
        self.stragglers = Stragglers()

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if self._is_new(config):
            return None
        return self._loaded(config, self.link.ask_briefly(GET_CHECKPOINT, self._question(config)))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if self._is_new(config):
            return None
        return self._loaded(config, await self.link.aask(GET_CHECKPOINT, self._question(config)))

    def _is_new(self, config: RunnableConfig) -> bool:
        address = _address(config)
        return not address.checkpoint_id and self.link.is_new(address.namespace)

    def _question(self, config: RunnableConfig) -> GetCheckpointParams:
        thread_id, namespace, checkpoint_id = _address(config)
        return get_checkpoint_params(
            runId=self.link.run_id, threadId=thread_id, namespace=namespace, checkpointId=checkpoint_id
        )

    def _loaded(self, config: RunnableConfig, answer: GetCheckpointResult) -> CheckpointTuple | None:
        address = _address(config)
        place = self.places[address.namespace]
        if not address.checkpoint_id:
            place.loaded = answer.get("tuple")
        if "tuple" not in answer:
            return None
        # Once a loop has the live objects, a node that reads the checkpoint gets copies, as from any checkpointer.
        if address.checkpoint_id or place.snapshots:
            return read_tuple(answer["tuple"], answer["blobs"], {})
        # A value that is still the same keeps its live object.
        hashes = answer["tuple"]["checkpoint"]["channel_values"]
        live = {
            channel: snapshot.value
            for channel, snapshot in self.earlier.get(address.namespace, Place()).snapshots.items()
            if snapshot.hash == hashes.get(channel) == self.link.hash(snapshot.value)
        }
        return read_tuple(answer["tuple"], answer["blobs"], live)

    def start_from(self, namespace: str, checkpoint: Checkpoint) -> None:
        """A loop has loaded this checkpoint."""
        if not namespace:
            self.root_id = checkpoint["id"]
            self.on_start(self.root_id)
        self._remember(self.places[namespace], checkpoint)

    def _remember(self, place: Place, checkpoint: Checkpoint) -> None:
        vouched, place.is_vouched_for = place.snapshots if place.is_vouched_for else {}, False
        place.snapshots = {
            name: self.link.snapshots.take(value, vouched.get(name))
            for name, value in checkpoint["channel_values"].items()
        }

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
        loaded_id: str | None = None,
    ) -> RunnableConfig:
        address = _address(config)
        place = self.places[address.namespace]
        self._remember(place, checkpoint)
        written = checkpoint_event(
            threadId=address.thread_id,
            namespace=address.namespace,
            parentId=address.checkpoint_id,
            checkpoint=wire_checkpoint(checkpoint, {name: taken.hash for name, taken in place.snapshots.items()}),
            loadedId=loaded_id,
            metadata=shown(write_inline(dict(metadata))),
        )
        self.link.report(written)
        self._refusals.check_checkpoint(address.namespace, place.snapshots)
        if not address.namespace:
            self.root_id = checkpoint["id"]
        self.link.snapshots.forget_unused()
        return config_of(address.thread_id, address.namespace, checkpoint["id"])

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        taken = [
            (channel, self.link.snapshots.take_write(channel, written_form(channel, value)))
            for channel, value in writes
        ]
        address = _address(config)
        written = writes_event(
            threadId=address.thread_id,
            namespace=address.namespace,
            checkpointId=config["configurable"]["checkpoint_id"],
            taskId=task_id,
            writes=[(channel, snapshot.hash) for channel, snapshot in taken],
        )
        self.link.report(written)
        untracked = self.places[address.namespace].untracked
        for channel, snapshot in taken:
            self._refusals.check_write(address.namespace, task_id, channel, snapshot, untracked)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return self.put(config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        self.put_writes(config, writes, task_id)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        place = (config or {}).get("configurable", {})
        question = list_checkpoints_params(
            runId=self.link.run_id,
            threadId=str(place["thread_id"]) if "thread_id" in place else None,
            namespace=place.get("checkpoint_ns"),
            before=before["configurable"].get("checkpoint_id") if before else None,
            limit=limit,
            filter=filter,
        )
        answer = self.link.ask_briefly(LIST_CHECKPOINTS, question)
        return (read_tuple(stored, answer["blobs"], {}) for stored in answer["tuples"])

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for stored in self.list(config, **options):
            yield stored

    def delete_thread(self, thread_id: str) -> None:
        """A debugged graph must not be able to erase its own history: the user deletes threads."""

    async def adelete_thread(self, thread_id: str) -> None:
        """As `delete_thread`."""


def wire_checkpoint(checkpoint: Checkpoint, hashes: dict[str, str]) -> WireCheckpoint:
    """It shares nothing with the loop's own, which changes before the report is sent."""
    return {
        "v": checkpoint["v"],
        "id": checkpoint["id"],
        "ts": checkpoint["ts"],
        "channel_values": hashes,
        "channel_versions": dict(checkpoint["channel_versions"]),
        "versions_seen": {node: dict(seen) for node, seen in checkpoint["versions_seen"].items()},
    }


def written_form(channel: str, value: Any) -> object:
    """The host reads these two channels' writes itself."""
    if channel == "__interrupt__" and isinstance(value, tuple):
        return [*value]
    if channel == "__error__" and isinstance(value, BaseException):
        return {"name": type(value).__name__, "message": message_of(value)}
    return value


def error_of(written: Any) -> BaseException:
    """Its class is known only by name."""
    if isinstance(written, BaseException):
        return written
    fields = written if isinstance(written, dict) else {"message": written}
    name = str(fields.get("name", "Exception"))
    builtin = getattr(builtins, name, None)
    if isinstance(builtin, type) and issubclass(builtin, Exception):
        # Some want more than a message.
        with suppress(TypeError):
            return builtin(fields.get("message"))
    return cast(Exception, type(name, (Exception,), {})(fields.get("message")))


def config_of(thread_id: str, namespace: str, checkpoint_id: str | None) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}}


class _Address(NamedTuple):
    thread_id: str
    namespace: str
    checkpoint_id: str | None


def _address(config: RunnableConfig) -> _Address:
    place = config["configurable"]
    return _Address(str(place["thread_id"]), place.get("checkpoint_ns") or "", place.get("checkpoint_id"))


def read_tuple(stored: WireTuple, blobs: Mapping[str, str], live: Mapping[str, object]) -> CheckpointTuple:
    reader = Reader(blobs)
    place = stored["threadId"], stored["namespace"]
    values = {
        channel: live[channel] if channel in live else reader.read_blob(blob)
        for channel, blob in stored["checkpoint"]["channel_values"].items()
    }
    checkpoint = cast(Checkpoint, {**stored["checkpoint"], "channel_values": values})
    return CheckpointTuple(
        config_of(*place, checkpoint["id"]),
        checkpoint,
        cast(CheckpointMetadata, stored["metadata"]),
        config_of(*place, stored["parentId"]) if "parentId" in stored else None,
        [(task_id, channel, reader.read_blob(blob)) for task_id, channel, blob in stored["pendingWrites"]],
    )
