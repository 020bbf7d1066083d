"""Stands in for a checkpointer of the user's: it reads that one, and writes to memory."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import WRITES_IDX_MAP, BaseCheckpointSaver, CheckpointTuple, get_checkpoint_metadata

from ..internals.patching import Hook, replace
from ..saver import config_of
from .saver_identity import identity_of, label_of, note_new_saver
from .scope import Scope, current_scope, divert, within

_PLAIN_METHODS = ("get_tuple", "list", "put", "put_writes", "delete_thread", "copy_thread", "prune", "delete_for_runs")
_METHODS = (*_PLAIN_METHODS, *(f"a{name}" for name in _PLAIN_METHODS))

# Thread, namespace and checkpoint id.
Address = tuple[str, str, Any]


def shadow_savers() -> None:
    """To be called before the user's code is loaded."""

    def init(original: Hook, saver: Any, *arguments: Any, **options: Any) -> None:
        original(saver, *arguments, **options)
        note_new_saver(saver)
        divert(type(saver), _METHODS, _shadow_of)

    replace(BaseCheckpointSaver, "__init__", init)


def shadow_remaining_savers() -> None:
    """For a class that does not call its base class's `__init__`."""
    divert(BaseCheckpointSaver, _METHODS, _shadow_of)


def _shadow_of(saver: Any) -> "_Shadow | None":
    scope = current_scope(may_guess=True)
    return _Shadow(saver, scope) if scope else None


@dataclass
class _Memory:
    # The serialised checkpoint and metadata, and the parent's id.
    rows: dict[Address, tuple[Any, Any, str | None]] = field(default_factory=dict)
    # By task id and place: the channel and the serialised value.
    writes: defaultdict[Address, dict[tuple[str, int], tuple[str, Any]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    deleted_threads: set[str] = field(default_factory=set)


class _Shadow:
    def __init__(self, real: Any, scope: Scope) -> None:
        self._real = real
        self._scope = scope
        self._memory: _Memory = scope.savers.setdefault(identity_of(real), _Memory())

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        found = self._own(config)
        with within(self._scope.outer):
            return self._with_writes(found) if found else self._from_below(self._below(config).get_tuple(config))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        found = self._own(config)
        with within(self._scope.outer):
            return self._with_writes(found) if found else self._from_below(await self._below(config).aget_tuple(config))

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        with within(self._scope.outer):
            return self._merged([*self._below(config).list(config, **options)], config, **options)

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        with within(self._scope.outer):
            below = [found async for found in self._below(config).alist(config, **options)]
        for found in self._merged(below, config, **options):
            yield found

    def put(self, config: RunnableConfig, checkpoint: Any, metadata: Any, new_versions: object) -> RunnableConfig:
        thread_id, namespace, parent_id = _address(config)
        dump = self._real.serde.dumps_typed
        row = dump(checkpoint), dump(get_checkpoint_metadata(config, metadata)), parent_id
        self._memory.rows[thread_id, namespace, checkpoint["id"]] = row
        return config_of(thread_id, namespace, checkpoint["id"])

    def put_writes(self, config: RunnableConfig, writes: Sequence[Any], task_id: str, task_path: str = "") -> None:
        kept = self._memory.writes[_address(config)]
        for at, (channel, value) in enumerate(writes):
            place = task_id, WRITES_IDX_MAP.get(channel, at)
            if place[1] < 0 or place not in kept:
                kept[place] = channel, self._real.serde.dumps_typed(value)

    def delete_thread(self, thread_id: str) -> None:
        self._memory.deleted_threads.add(str(thread_id))
        for address in self._addresses(thread_id):
            del self._memory.rows[address]

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        for found in self.list({"configurable": {"thread_id": source_thread_id}}):
            parent_id = _address(found.parent_config)[2] if found.parent_config else None
            self.put(config_of(target_thread_id, _address(found.config)[1], parent_id), *found[1:3], {})

    def prune(self, *_: Any, **_options: Any) -> None:
        """Housekeeping is left to the application."""

    delete_for_runs = prune

    def __getattr__(self, name: str) -> Any:
        """The `async` twin of a method that writes."""
        write = object.__getattribute__(self, name.removeprefix("a"))

        async def twin(*arguments: Any, **options: Any) -> Any:
            return write(*arguments, **options)

        return twin

    def _below(self, config: RunnableConfig | None) -> Any:
        thread_id = (config or {}).get("configurable", {}).get("thread_id")
        return self._scope.debugged(self._real, thread_id) or self._real

    def _own(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread_id, namespace, checkpoint_id = _address(config)
        addresses = [at for at in self._addresses(thread_id) if at[1] == namespace and checkpoint_id in (None, at[2])]
        if addresses:
            return self._read(max(addresses))
        label = label_of(self._real, thread_id)
        if namespace or checkpoint_id or not label or thread_id in self._memory.deleted_threads:
            return None
        recalled: CheckpointTuple | None = self._scope.recall(label)
        return recalled and recalled._replace(
            config=config_of(thread_id, "", recalled.checkpoint["id"]), parent_config=None
        )

    def _addresses(self, thread_id: object) -> Sequence[Address]:
        return [address for address in [*self._memory.rows] if thread_id is None or address[0] == str(thread_id)]

    def _read(self, address: Address) -> CheckpointTuple:
        checkpoint, metadata, parent_id = self._memory.rows[address]
        load = self._real.serde.loads_typed
        parent = config_of(*address[:2], parent_id) if parent_id else None
        return CheckpointTuple(config_of(*address), load(checkpoint), load(metadata), parent, [])

    def _from_below(self, found: CheckpointTuple | None) -> CheckpointTuple | None:
        is_there = found and _address(found.config)[0] not in self._memory.deleted_threads
        return self._with_writes(found) if found and is_there else None

    def _with_writes(self, found: CheckpointTuple) -> CheckpointTuple:
        kept = self._memory.writes.get(_address(found.config), {}).copy()
        own = [
            (task_id, channel, self._real.serde.loads_typed(value)) for (task_id, _), (channel, value) in kept.items()
        ]
        replaced = {write[:2] for write in own}
        earlier = [write for write in found.pending_writes or () if tuple(write[:2]) not in replaced]
        return found._replace(pending_writes=[*earlier, *own])

    def _merged(
        self,
        below: Iterable[CheckpointTuple],
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        wanted = (config or {}).get("configurable", {})
        before_id = before and before["configurable"].get("checkpoint_id")
        own = (
            self._with_writes(self._read(address))
            for address in self._addresses(wanted.get("thread_id"))
            if wanted.get("checkpoint_ns") in (None, address[1]) and wanted.get("checkpoint_id") in (None, address[2])
            if not before_id or address[2] < before_id
        )
        matching = [each for each in own if all(each.metadata.get(k) == v for k, v in (filter or {}).items())]
        matching += [found for each in below if (found := self._from_below(each))]
        return iter(sorted(matching, key=lambda each: each.checkpoint["id"], reverse=True)[:limit])


def _address(config: RunnableConfig) -> Address:
    place = config["configurable"]
    return str(place["thread_id"]), place.get("checkpoint_ns") or "", place.get("checkpoint_id")
