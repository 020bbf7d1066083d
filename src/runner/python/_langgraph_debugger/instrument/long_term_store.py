"""The graph's long-term store: supplies one that the host keeps, and lists the graph's own."""

from collections.abc import Iterable, Sequence
from typing import cast

from langgraph.store.base import BaseStore, Item, Op, PutOp, Result
from langgraph.store.memory import InMemoryStore

from ..link.host_link import HostLink
from ..link.wire import JsonObject
from ..protocol import MAX_LISTED_ITEMS, ListStoreResult, StoreItem, store_put_event
from ..values.writer import shown, write_inline


class SuppliedStore(InMemoryStore):
    def __init__(self, link: HostLink, items: Iterable[StoreItem]) -> None:
        super().__init__()
        self._link = link
        super().batch([PutOp(tuple(item["namespace"]), item["key"], cast(JsonObject, item["value"])) for item in items])

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        operations = [*ops]
        results = super().batch(operations)
        for operation in operations:
            if isinstance(operation, PutOp):
                self._link.report(store_put_event(item=_wire_item(operation)))
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return self.batch(ops)


def list_items(store: BaseStore | None) -> ListStoreResult:
    return _listing(store.search((), limit=MAX_LISTED_ITEMS) if store else [])


async def alist_items(store: BaseStore | None) -> ListStoreResult:
    return _listing(await store.asearch((), limit=MAX_LISTED_ITEMS) if store else [])


def _listing(items: Sequence[Item]) -> ListStoreResult:
    return {"items": [{**_wire_item(item), "updatedAt": item.updated_at.isoformat()} for item in items]}


def _wire_item(item: Item | PutOp) -> StoreItem:
    return {"namespace": [*map(str, item.namespace)], "key": str(item.key), "value": shown(write_inline(item.value))}
