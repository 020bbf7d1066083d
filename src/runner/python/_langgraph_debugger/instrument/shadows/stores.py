"""Stands in for a long-term store of the user's while a node runs alone: it reads that one, and writes to memory."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any, cast

from langgraph.store.base import BaseStore, GetOp, ListNamespacesOp, Op, PutOp, Result, SearchOp
from langgraph.store.memory import InMemoryStore

from .scope import current_scope, divert, within

# Not only `batch`: a store may queue the others for a task of its own, which has no context.
_PLAIN_METHODS = ("batch", "get", "search", "put", "delete", "list_namespaces")
_METHODS = (*_PLAIN_METHODS, *(f"a{name}" for name in _PLAIN_METHODS))


def shadow_stores() -> None:
    divert(BaseStore, _METHODS, shadow_of)


def shadow_of(store: BaseStore) -> BaseStore | None:
    likeliest = current_scope(may_guess=True)
    if likeliest and likeliest.recorded_store and likeliest.recorded_store.stands_for(store):
        return cast(BaseStore, likeliest.recorded_store)
    scope = current_scope(may_guess=False)
    if scope is None or scope.stores is None:
        return None
    shadow: ShadowStore = scope.stores.setdefault(id(store), ShadowStore(store))
    return shadow


class _Written(InMemoryStore):
    """A class of ours is never diverted."""


class ShadowStore(BaseStore):
    def __init__(self, real: BaseStore) -> None:
        self.supports_ttl = real.supports_ttl
        self._real = real
        self._written = _Written()
        self._changed: set[tuple[tuple[str, ...], str]] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with within(None):
            return [self._result(op, self._real.batch(read) if (read := self._read_for(op)) else []) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        with within(None):
            return [
                self._result(op, await self._real.abatch(read) if (read := self._read_for(op)) else []) for op in ops
            ]

    def _read_for(self, op: Op) -> list[Op]:
        """What to ask the user's store: enough to fill a page. To renew an item's lifetime would be a write."""
        if isinstance(op, PutOp) or (isinstance(op, GetOp) and (op.namespace, op.key) in self._changed):
            return []
        if isinstance(op, GetOp):
            return [op._replace(refresh_ttl=False)]
        whole = op._replace(offset=0, limit=op.offset + op.limit + len(self._changed))
        return [whole._replace(refresh_ttl=False) if isinstance(whole, SearchOp) else whole]

    def _result(self, op: Op, answers: Sequence[Any]) -> Any:
        # An in-memory store hands out its own objects, which a node may change in place.
        answers = copy.deepcopy(answers)
        if isinstance(op, PutOp):
            self._changed.add((op.namespace, op.key))
        if isinstance(op, PutOp | GetOp):
            return (answers or self._written.batch([op]))[0]
        own: Any = self._written.batch([op._replace(offset=0, limit=op.offset + op.limit)])[0]
        if isinstance(op, ListNamespacesOp):
            found = sorted({*answers[0], *own})
        else:
            found = [*(item for item in answers[0] if (item.namespace, item.key) not in self._changed), *own]
        return found[op.offset : op.offset + op.limit]
