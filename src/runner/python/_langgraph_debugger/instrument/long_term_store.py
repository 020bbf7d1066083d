"""The graph's long-term store: supplies one that the host keeps, and lists and edits the graph's own."""

import asyncio
import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from langgraph.store.base import BaseStore, IndexConfig, Item, Op, PutOp, Result, SearchOp
from langgraph.store.memory import InMemoryStore

from ..link.host_link import HostLink
from ..link.wire import JsonObject
from ..protocol import MAX_LISTED_ITEMS, ListStoreResult, StoreItem, difference_event, store_put_event
from ..values.writer import shown, write_inline
from .tasks import current_task
from .tool_uses import tool_uses

_Key = tuple[tuple[str, ...], str]


class StoreSupply(BaseStore):
    """Makes each call's store. It is what a factory gets, for which it stands in for the store of the newest call."""

    supports_ttl = True

    def __init__(self, index: IndexConfig | None) -> None:
        self.index = index
        self.was_used_before_a_run = False
        # The `index` of each item's `put`, which the host does not keep.
        self.indexed_fields: dict[_Key, Any] = {}
        self._in_use: list[BaseStore] = []

    @contextmanager
    def standing_for(self, store: BaseStore | None) -> Iterator[None]:
        stores = [] if store is None else [store]
        self._in_use += stores
        try:
            yield
        finally:
            self._in_use = [each for each in self._in_use if each not in stores]

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._newest().batch(ops)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._newest().abatch(ops)

    def _newest(self) -> BaseStore:
        self.was_used_before_a_run |= not self._in_use
        return self._in_use[-1] if self._in_use else InMemoryStore()


class SuppliedStore(InMemoryStore):
    # As on the development server, a lifetime is taken and nothing expires.
    supports_ttl = True

    def __init__(self, supply: StoreSupply, link: HostLink, items: Iterable[StoreItem]) -> None:
        super().__init__(index=supply.index)
        self._supply = supply
        self._link = link
        self._is_used = False
        self._lock = threading.RLock()
        # Embedding may cost money, so the items of earlier runs wait for a search that needs them.
        self._unembedded: dict[_Key, JsonObject] = {
            (tuple(item["namespace"]), item["key"]): cast(JsonObject, item["value"]) for item in items
        }
        super().batch([PutOp(*key, value, False) for key, value in self._unembedded.items()])

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        operations, task = [*ops], current_task.get()
        task_id, use_ids = task.id if task else None, [use.id for use in tool_uses.get()]
        with self._lock:
            if not self._is_used:
                self._is_used = True
                self._link.report(difference_event(what="suppliedStore"))
            for operation in operations:
                if isinstance(operation, SearchOp) and operation.query and self._supply.index:
                    self._embed_below(operation.namespace_prefix)
            results = super().batch(operations)
            for operation in operations:
                if isinstance(operation, PutOp):
                    self._unembedded.pop((operation.namespace, operation.key), None)
                    self._supply.indexed_fields[operation.namespace, operation.key] = operation.index
                    self._link.report(store_put_event(item=_wire_item(operation), taskId=task_id, useIds=use_ids))
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops) if self._supply.index else self.batch(ops)

    def _embed_below(self, prefix: tuple[str, ...]) -> None:
        for key in [key for key in self._unembedded if key[0][: len(prefix)] == prefix]:
            # One by one: LangGraph fails on a batch in which two items have the same text.
            super().batch([PutOp(*key, self._unembedded[key], self._supply.indexed_fields.get(key))])
            del self._unembedded[key]


def write_again(items: Sequence[StoreItem]) -> None:
    """For a tool that does not run."""
    task = current_task.get()
    if items and task and isinstance(store := task.activity.store, SuppliedStore):
        store.batch([PutOp(tuple(item["namespace"]), item["key"], cast(JsonObject, item["value"])) for item in items])


def list_items(store: BaseStore | None) -> ListStoreResult:
    """To renew an item's lifetime would be a write."""
    return _listing(store.search((), limit=MAX_LISTED_ITEMS, refresh_ttl=False) if store else [])


async def alist_items(store: BaseStore | None) -> ListStoreResult:
    return _listing(await store.asearch((), limit=MAX_LISTED_ITEMS, refresh_ttl=False) if store else [])


def put_item(store: BaseStore, item: StoreItem) -> None:
    address = tuple(item["namespace"]), item["key"]
    if item["value"] is None:
        store.delete(*address)
    else:
        store.put(*address, _edited(getattr(store.get(*address), "value", None), item["value"]))


async def aput_item(store: BaseStore, item: StoreItem) -> None:
    address = tuple(item["namespace"]), item["key"]
    if item["value"] is None:
        await store.adelete(*address)
    else:
        await store.aput(*address, _edited(getattr(await store.aget(*address), "value", None), item["value"]))


def _edited(old: object, given: object) -> Any:
    """What the edit has not touched stays the object that it is."""
    if json.dumps(shown(write_inline(old))) == json.dumps(given):
        return old
    if isinstance(old, dict) and isinstance(given, dict):
        return {name: _edited(old.get(name), member) for name, member in given.items()}
    if isinstance(old, list) and isinstance(given, list):
        return [*map(_edited, old, given), *given[len(old) :]]
    return given


def _listing(items: Sequence[Item]) -> ListStoreResult:
    return {"items": [{**_wire_item(item), "updatedAt": item.updated_at.isoformat()} for item in items]}


def _wire_item(item: Item | PutOp) -> StoreItem:
    return {"namespace": [*map(str, item.namespace)], "key": str(item.key), "value": shown(write_inline(item.value))}
